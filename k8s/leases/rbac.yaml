apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: coxswain-leases
  namespace: default
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: coxswain-leases
  namespace: default
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: coxswain-leases
subjects:
  - kind: ServiceAccount
    name: coxswain
    namespace: coxswain-system
