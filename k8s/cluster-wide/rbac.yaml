# The permissions that a namespaced Role cannot grant.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: coxswain-cluster
rules:
  # To notice lost nodes, and to size elastic jobs.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  # To find the namespaces that namespace-selector matches, and to hide a deleted namespace's history from its successor.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list, watch]
  # To work out a PodGroup's minResources.
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [list, watch]
  # To show an HTTP caller only the jobs that its token may read.
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: coxswain-cluster
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: coxswain-cluster
subjects:
  - kind: ServiceAccount
    name: coxswain
