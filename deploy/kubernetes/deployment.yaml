apiVersion: apps/v1
kind: Deployment
metadata:
  name: tingfeng
  labels:
    app.kubernetes.io/name: tingfeng
spec:
  # No `replicas`: applying this again would undo the autoscaler's choice.
  selector:
    matchLabels:
      app.kubernetes.io/name: tingfeng
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tingfeng
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # A worker stops within 10 s.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: worker
          image: tingfeng
          args: [run, /etc/tingfeng/config.toml, --log-format, json]
          envFrom:
            # Values for the config's ${NAME} placeholders, such as a SASL password.
            - secretRef:
                name: tingfeng
                optional: true
          ports:
            - name: http
              containerPort: 9464
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          # Fails only when the delivery loop is stuck, which a restart can mend.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          # Holds a rollout until the new worker has joined its group.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: config, mountPath: /etc/tingfeng, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap:
            name: tingfeng
        - name: tmp
          emptyDir:
            sizeLimit: 128Mi
