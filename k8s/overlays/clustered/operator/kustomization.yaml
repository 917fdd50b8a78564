# This is a separate layer so that its namespace is not applied to the Leases' Role in "default".
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: coxswain-system
resources:
  - ../../../cluster-wide
components:
  - ../../../bus
