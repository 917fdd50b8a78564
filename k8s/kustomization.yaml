# Coxswain for a whole cluster:
#
#   kubectl apply -k k8s/crds
#   kubectl apply -k k8s
#
# The CRDs are applied separately, because deleting them deletes every job.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - cluster-wide
  - leases
