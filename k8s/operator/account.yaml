apiVersion: v1
kind: ServiceAccount
metadata:
  name: coxswain
---
# The first replica to start fills this with a self-signed certificate for HTTPS, unless you put
# your own here. Applying it again leaves either in place.
apiVersion: v1
kind: Secret
metadata:
  name: coxswain-https
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: coxswain-https
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [coxswain-https]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: coxswain-https
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: coxswain-https
subjects:
  - kind: ServiceAccount
    name: coxswain
