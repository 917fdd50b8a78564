# A TrainingJob's pods find each other by listing pods, as their namespace's default service account.
# Apply this in each namespace that runs such jobs:
#
#   kubectl apply -n NAMESPACE -f k8s/trainingjob-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: trainingjob-peers
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: trainingjob-peers
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: trainingjob-peers
subjects:
  # A subject without a namespace is in the RoleBinding's namespace.
  - kind: ServiceAccount
    name: default
