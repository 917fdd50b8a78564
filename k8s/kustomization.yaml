# Coxswain for a whole cluster: kubectl apply -k k8s
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - crds
  - cluster-wide
  - lease-rbac.yaml
  - flow-schema.yaml
