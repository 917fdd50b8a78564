# These roles are aggregated into Kubernetes' view, edit and admin roles.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: coxswain-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [kubeflow.org]
    resources: [jaxjobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
    verbs: [get, list, watch]
  - apiGroups: [paddlepaddle.org]
    resources: [trainingjobs]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: coxswain-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [kubeflow.org]
    resources: [jaxjobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [paddlepaddle.org]
    resources: [trainingjobs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [kubeflow.org]
    resources: [jaxjobs/scale, paddlejobs/scale, pytorchjobs/scale]
    verbs: [get, update, patch]
---
# A FailureLog holds log text, so grant it only together with pods/log, which Kubernetes' view role has too.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: coxswain-logs
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [coxswain.io]
    resources: [failurelogs]
    verbs: [get, list, watch]
