{{- /*
Helm never upgrades what is in a chart's crds/ folder, so these are templates. Each file has the annotation
helm.sh/resource-policy: keep, because deleting a CRD deletes its jobs.
*/ -}}
{{- range $kind, $enabled := .Values.crds }}
{{- if $enabled }}
{{- range $path, $_ := $.Files.Glob (printf "files/crds/%ss.*.yaml" $kind) }}
---
{{ $.Files.Get $path }}
{{- end }}
{{- end }}
{{- end }}
