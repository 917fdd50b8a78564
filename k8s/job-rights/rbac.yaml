# The permissions needed to run jobs. The one-namespace overlay turns this into a Role.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: coxswain-jobs
rules:
  # Jobs are deleted when their TTL is up. Their specs are never written.
  - apiGroups: [kubeflow.org]
    resources: [jaxjobs, mpijobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
    verbs: [list, watch, delete]
  - apiGroups: [paddlepaddle.org]
    resources: [trainingjobs]
    verbs: [list, watch, delete]
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs]
    verbs: [list, watch, delete]
  # A Role cannot grant the second, so under the one-namespace overlay a job needs a TrainingRuntime.
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainingruntimes, clustertrainingruntimes]
    verbs: [get]
  # On clusters that enforce owner-reference permissions, setting blockOwnerDeletion needs this.
  - apiGroups: [kubeflow.org]
    resources:
      - jaxjobs/status
      - jaxjobs/finalizers
      - mpijobs/status
      - mpijobs/finalizers
      - paddlejobs/status
      - paddlejobs/finalizers
      - pytorchjobs/status
      - pytorchjobs/finalizers
      - tfjobs/status
      - tfjobs/finalizers
      - xgboostjobs/status
      - xgboostjobs/finalizers
    verbs: [update]
  - apiGroups: [paddlepaddle.org]
    resources: [trainingjobs/status, trainingjobs/finalizers]
    verbs: [update]
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs/status, trainjobs/finalizers]
    verbs: [update]
  # A ConfigMap holds the hostfile of an MPI job.
  - apiGroups: [""]
    resources: [pods, services, configmaps]
    verbs: [get, list, watch, create, patch, delete]
  # For the SSH key of an MPI job, and a runtime's claims. The operator gets only their metadata, to see who owns them.
  - apiGroups: [""]
    resources: [secrets, persistentvolumeclaims]
    verbs: [get, create]
  # For stall-timeout, and to keep the end of a failed container's log.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [coxswain.io]
    resources: [failurelogs]
    verbs: [get, create, update]
  # A kubelet reports a volume that it cannot mount only in an Event.
  - apiGroups: [""]
    resources: [events]
    verbs: [create, list]
  # For elastic PyTorchJobs.
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch, create, patch, delete]
  # Used only when gang-scheduler-name is set, or a runtime has a podGroupPolicy.
  - apiGroups: [scheduling.volcano.sh, scheduling.x-k8s.io]
    resources: [podgroups]
    verbs: [get, list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: coxswain-jobs
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: coxswain-jobs
subjects:
  - kind: ServiceAccount
    name: coxswain
