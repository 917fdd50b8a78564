{{- /*
Helm never upgrades what is in a chart's crds/ folder, so these are templates. Each file has the annotation
helm.sh/resource-policy: keep, because deleting a CRD deletes its jobs.
*/ -}}
{{- $folders := dict "mpijob" "mpi/*.*.yaml" "trainjob" "trainer/*.*.yaml" }}
{{- range $kind, $enabled := .Values.crds }}
{{- if $enabled }}
{{- $pattern := get $folders $kind | default (printf "%ss.*.yaml" $kind) }}
{{- range $path, $_ := $.Files.Glob (printf "files/crds/%s" $pattern) }}
---
{{ $.Files.Get $path }}
{{- end }}
{{- end }}
{{- end }}
