{{- /* The operator may delete only those further kinds that its configuration lists. */ -}}
{{- $rules := list }}
{{- range $kind := dig "gc" "kinds" dict .Values.config }}
{{- $group := get $kind "api-version" | splitList "/" | initial | join "" }}
{{- $rules = append $rules (dict "apiGroups" (list $group) "resources" (list $kind.resource) "verbs" (list "list" "watch" "delete")) }}
{{- end }}
{{- if $rules }}
{{ include "coxswain.clusterRights" (list . "coxswain-gc" (uniq $rules)) }}
{{- end }}
