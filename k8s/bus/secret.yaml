# The first replica to start fills this with a key for mutual TLS on the event bus. Applying it again
# leaves that key in place.
apiVersion: v1
kind: Secret
metadata:
  name: coxswain-bus-tls
  labels:
    app.kubernetes.io/name: coxswain
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: coxswain-bus-tls
  labels:
    app.kubernetes.io/name: coxswain
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [coxswain-bus-tls]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: coxswain-bus-tls
  labels:
    app.kubernetes.io/name: coxswain
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: coxswain-bus-tls
subjects:
  - kind: ServiceAccount
    name: coxswain
