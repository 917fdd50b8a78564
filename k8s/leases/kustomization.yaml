# Every operator that serves all namespaces keeps its Leases in "default", so that one started from a
# laptop shares the jobs with these replicas. If you set the key lease-namespace, name that namespace in
# rbac.yaml and in policy.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
  - policy.yaml
  - flow-schema.yaml
