# kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml
  - autoscaling.yaml # Needs KEDA. Without this line there is one worker, which you scale by hand.
  - monitoring.yaml # Needs the Prometheus Operator.

images:
  - name: tingfeng
    newName: registry.example.com/tingfeng
    newTag: 0.1.0

# The map's name follows its content, so a changed config restarts the workers in turn.
configMapGenerator:
  - name: tingfeng
    files: [config.toml]
