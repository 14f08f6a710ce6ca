apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: tingfeng
spec:
  # Gives the job the name `tingfeng`, which the alerts and dashboards look for.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: tingfeng
  podMetricsEndpoints:
    - port: http
      interval: 15s
