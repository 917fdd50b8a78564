# Coxswain for a whole cluster, with the event bus on Hazelcast:
#
#   kubectl apply -k k8s/crds
#   kubectl apply -k k8s/overlays/clustered
#
# Hazelcast authenticates nobody, so use this only on a cluster that enforces NetworkPolicies.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - operator
  - ../../leases
