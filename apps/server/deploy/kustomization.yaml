apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - kubernetes/dispatcher.yaml
  - kubernetes/workers.yaml
  # Needs KEDA and Prometheus. Without it, each size runs one worker until you scale it.
  - kubernetes/autoscaling.yaml
configMapGenerator:
  - name: evenkeel-config
    files: [evenkeel.jsonc]
images:
  - { name: evenkeel, newName: registry.example.com/evenkeel, newTag: 0.1.0 }
  - { name: evenkeel-worker, newName: registry.example.com/evenkeel-worker, newTag: 0.1.0 }
