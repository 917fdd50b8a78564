# This is a layer of its own, so that the namespace does not apply to the Leases' Role in "default".
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: coxswain-system
resources:
  - ../../../cluster-wide
components:
  - ../../../bus
