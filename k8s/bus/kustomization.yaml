# Puts the replicas on a clustered event bus, which other services can join. See overlays/clustered.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - secret.yaml
  - service.yaml
  - network-policy.yaml
patches:
  - target: {kind: Deployment, name: coxswain}
    path: deployment-patch.yaml
