# Coxswain for the one namespace that it runs in, with no cluster-wide rights:
#
#   kubectl apply -k k8s/crds        # once, by a cluster administrator
#   kubectl apply -n NAMESPACE -k k8s/overlays/one-namespace
#
# It cannot see nodes or priority classes, or review tokens. So lost-node-timeout has no effect, elastic
# TrainingJobs stay at their minimum size, PodGroups' minResources ignore priorities, and the HTTP API and
# the page serve no jobs. Probes and metrics work. For the event bus, add: components: [../../bus]
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../operator
  - ../../job-rights
  - lease-rbac.yaml
patches:
  - target: {kind: ClusterRole}
    patch: |
      - {op: replace, path: /kind, value: Role}
  - target: {kind: ClusterRoleBinding}
    patch: |
      - {op: replace, path: /kind, value: RoleBinding}
      - {op: replace, path: /roleRef/kind, value: Role}
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --namespace=$(POD_NAMESPACE)
