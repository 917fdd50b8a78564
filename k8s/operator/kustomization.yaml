# The operator's Deployment and the other objects in its namespace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - account.yaml
  - deployment.yaml
  - network.yaml
# The ConfigMap's name ends in a hash of the file, so an edit rolls the replicas.
configMapGenerator:
  - name: coxswain
    files: [coxswain.yaml]
labels:
  - pairs:
      app.kubernetes.io/name: coxswain
