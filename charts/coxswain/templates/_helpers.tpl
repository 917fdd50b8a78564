{{/* The metadata of an object in the release's namespace. It takes the root context, a name and, optionally, more labels. */}}
{{- define "coxswain.metadata" -}}
{{- $labels := dict "app.kubernetes.io/name" "coxswain" -}}
{{- if gt (len .) 2 }}{{ $labels = merge $labels (index . 2 | default dict) }}{{ end -}}
metadata:
  name: {{ index . 1 | quote }}
  namespace: {{ (first .).Release.Namespace | quote }}
  labels: {{- toYaml $labels | nindent 4 }}
{{- end }}

{{/* The rest of a binding that gives a role to the operator. It takes the root context, and the role's kind and name. */}}
{{- define "coxswain.grant" -}}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ index . 1 }}
  name: {{ index . 2 }}
subjects:
  - kind: ServiceAccount
    name: coxswain
    namespace: {{ (first .).Release.Namespace | quote }}
{{- end }}

{{/* A ClusterRole that the operator holds. It takes the root context, a name and the rules. */}}
{{- define "coxswain.clusterRights" -}}
{{- $name := index . 1 -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
rules: {{- index . 2 | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
{{ include "coxswain.grant" (list (first .) "ClusterRole" $name) }}
{{- end }}

{{/*
A Secret for a TLS key, and the operator's rights to it. It takes the root context, a name, and the name of a Secret
that the user manages instead. The Secret has no data field, so an upgrade leaves the key that the operator put there.
*/}}
{{- define "coxswain.tlsSecret" -}}
{{- $root := first . }}{{ $name := index . 1 }}{{ $existing := index . 2 -}}
{{- if not $existing -}}
apiVersion: v1
kind: Secret
{{ include "coxswain.metadata" (list $root $name) }}
---
{{ end -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "coxswain.metadata" (list $root $name) }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ $existing | default $name | quote }}]
    verbs: {{ if $existing }}[get]{{ else }}[get, update]{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "coxswain.metadata" (list $root $name) }}
{{ include "coxswain.grant" (list $root "Role" $name) }}
{{- end }}

{{- define "coxswain.image" -}}
{{- $image := .Values.image -}}
{{ $image.repository }}:{{ $image.tag | default .Chart.AppVersion }}
{{- if and $image.digest (not $image.tag) }}@{{ $image.digest }}{{ end }}
{{- end }}

{{/* The name ends in a hash, so that a change rolls the replicas and the old ones never read the new file. */}}
{{- define "coxswain.configMapName" -}}
coxswain-{{ toYaml .Values.config | sha256sum | trunc 10 }}
{{- end }}
