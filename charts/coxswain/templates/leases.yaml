{{- /* The operator chooses the namespace of its Leases in this order. The files in k8s/leases explain each object. */ -}}
{{- $namespace := get .Values.config "lease-namespace" | default .Values.config.namespace | default "default" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: coxswain-leases
  namespace: {{ $namespace | quote }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: coxswain-leases
  namespace: {{ $namespace | quote }}
{{ include "coxswain.grant" (list . "Role" "coxswain-leases") }}
---
{{ .Files.Get "files/lease-policy.yaml" | fromYaml | toYaml }}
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
        kubernetes.io/metadata.name: {{ $namespace | quote }}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: coxswain-leases
spec:
  priorityLevelConfiguration:
    name: leader-election
  matchingPrecedence: 250
  distinguisherMethod:
    type: ByUser
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount:
            name: coxswain
            namespace: {{ .Release.Namespace | quote }}
      resourceRules:
        - apiGroups: [coordination.k8s.io]
          resources: [leases]
          namespaces: ["*"]
          verbs: [list, watch, create, update, delete]
