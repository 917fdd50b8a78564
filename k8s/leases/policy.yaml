# Whoever can write the replicas' Leases can stop every job, and Kubernetes' edit role can write Leases.
# Only those who may create pods in all namespaces pass this policy. Every operator that serves all
# namespaces has that right, and anyone else who has it could run a pod under the operator's account.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: coxswain-leases
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [coordination.k8s.io]
        apiVersions: ["*"]
        resources: [leases]
        operations: [CREATE, UPDATE, DELETE]
  matchConditions:
    # Leases are also matched by name, because a replica that loses its Lease recreates it under
    # that name.
    - name: belongs-to-coxswain
      expression: |-
        [object, oldObject].exists(lease, lease != null && (
          (has(lease.metadata.labels) && 'coxswain.io/scope' in lease.metadata.labels)
          || (has(lease.metadata.name) && lease.metadata.name.matches('^coxswain-[0-9a-f]{12}$'))))
  validations:
    - expression: authorizer.group('').resource('pods').check('create').allowed()
      reason: Forbidden
      message: Coxswain's Leases may be written only by those who may create pods in all namespaces
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: coxswain-leases
spec:
  policyName: coxswain-leases
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: default
