# Objects with the names that Kubeflow Training Operator's install has. No pod runs, so the webhook
# has no Service, and must be ignored for a test to submit jobs.
apiVersion: v1
kind: Namespace
metadata: {name: kubeflow}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tfjobs.kubeflow.org}
spec:
  group: kubeflow.org
  scope: Namespaced
  names: {kind: TFJob, plural: tfjobs}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              properties:
                startTime: {type: string}
                replicaStatuses: {type: object, x-kubernetes-preserve-unknown-fields: true}
                conditions: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: training-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
  - {kind: ServiceAccount, name: training-operator, namespace: kubeflow}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: training-operator, namespace: kubeflow}
spec:
  replicas: 1
  selector:
    matchLabels: {control-plane: kubeflow-training-operator}
  template:
    metadata:
      labels: {control-plane: kubeflow-training-operator}
    spec:
      serviceAccountName: training-operator
      containers:
        - {name: training-operator, image: "training-operator:v1.9"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: validator.training-operator.kubeflow.org}
webhooks:
  - name: validator.tfjob.training-operator.kubeflow.org
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    clientConfig:
      service: {name: training-operator, namespace: kubeflow}
    rules:
      - {apiGroups: [kubeflow.org], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [tfjobs]}
