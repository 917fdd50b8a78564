# Keeps Kubeflow Training Operator from writing in a namespace that has the label coxswain.io/served-by,
# whatever its value. That operator cannot be told to skip a namespace. See docs/migration.md.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: coxswain-exclude-kubeflow
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: ["*"]
        apiVersions: ["*"]
        resources: ["*/*"]
        operations: [CREATE, UPDATE, DELETE]
        scope: Namespaced
    # The operator needs its certificate and its Lease even if its own namespace is moved.
    excludeResourceRules:
      - apiGroups: ["", coordination.k8s.io]
        apiVersions: ["*"]
        resources: [secrets, leases]
        operations: ["*"]
  matchConditions:
    # Change this if the operator runs under another account.
    - name: is-kubeflows-operator
      expression: request.userInfo.username == 'system:serviceaccount:kubeflow:training-operator'
  validations:
    - expression: "false"
      reason: Forbidden
      message: this namespace has the label coxswain.io/served-by
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: coxswain-exclude-kubeflow
spec:
  policyName: coxswain-exclude-kubeflow
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchExpressions:
        - {key: coxswain.io/served-by, operator: Exists}
