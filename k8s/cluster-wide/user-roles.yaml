# These roles are aggregated into Kubernetes' view, edit and admin roles, and into those that Kubeflow
# gives the members of a profile.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: coxswain-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.kubeflow.org/aggregate-to-kubeflow-view: "true"
rules:
  - apiGroups: [kubeflow.org]
    resources: [jaxjobs, mpijobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
    verbs: [get, list, watch]
  - apiGroups: [paddlepaddle.org]
    resources: [trainingjobs]
    verbs: [get, list, watch]
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs, trainingruntimes]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: coxswain-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.kubeflow.org/aggregate-to-kubeflow-edit: "true"
    rbac.authorization.kubeflow.org/aggregate-to-kubeflow-admin: "true"
    rbac.authorization.kubeflow.org/aggregate-to-kubeflow-training-admin: "true"
rules:
  - apiGroups: [kubeflow.org]
    resources: [jaxjobs, mpijobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [paddlepaddle.org]
    resources: [trainingjobs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs, trainingruntimes]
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
    rbac.authorization.kubeflow.org/aggregate-to-kubeflow-view: "true"
rules:
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [coxswain.io]
    resources: [failurelogs]
    verbs: [get, list, watch]
