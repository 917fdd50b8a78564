{{- /* This renders nothing. It refuses the values that the schema could refuse only with an unclear message. */ -}}
{{- $config := .Values.config }}

{{- if not (.Files.Glob "files/crds/*.yaml") }}
{{- fail "the chart's files/ folder links to k8s/, and the links are broken. Use a whole checkout with symbolic links, or the packaged chart" }}
{{- end }}

{{- /* The operator accepts dotted keys, but the templates would not see them and would grant the wrong rights. */}}
{{- range $key := concat (keys $config) (keys ($config.gc | default dict)) }}
{{- if contains "." $key }}
{{- fail (printf "config has the dotted key %q. Write it as nested keys" $key) }}
{{- end }}
{{- end }}

{{- /* Helm takes an unquoted !label for a YAML tag on an empty string, and an empty selector matches everything. */}}
{{- $selectors := dict "namespace-selector" (index $config "namespace-selector") }}
{{- range $name, $kind := dig "gc" "kinds" dict $config }}
{{- $_ := set $selectors (printf "gc.kinds.%s.selector" $name) $kind.selector }}
{{- end }}
{{- range $key, $selector := $selectors }}
{{- if eq (toJson $selector) `""` }}
{{- fail (printf "config.%s is empty. Quote a selector that starts with !, or write [] to select everything" $key) }}
{{- end }}
{{- end }}

{{- if hasKey $config "cluster" }}
{{- fail "the chart sets config.cluster. Use bus.enabled" }}
{{- end }}
{{- range $key := list "tls-port" "tls-dir" "tls-secret" "tls-names" }}
{{- if hasKey $config.http $key }}
{{- fail (printf "the chart sets config.http.%s. Use the values under tls" $key) }}
{{- end }}
{{- end }}
{{- range $key := list "host" "port" "membership-port" "members" "tls-dir" "tls-secret" }}
{{- if hasKey ($config.bus | default dict) $key }}
{{- fail (printf "the chart sets config.bus.%s. Use the values under bus" $key) }}
{{- end }}
{{- end }}

{{- if hasKey ($config.history | default dict) "url" }}
{{- fail "the chart sets config.history.url, since a ConfigMap is no place for a password. Use the values under history" }}
{{- end }}
{{- if and .Values.history.volume.enabled .Values.history.postgresql.existingSecret }}
{{- fail "set only one of history.volume.enabled and history.postgresql.existingSecret" }}
{{- end }}
{{- if and .Values.history.volume.enabled (gt (int .Values.replicas) 1) }}
{{- fail "history.volume serves one replica. Set replicas=1, or use history.postgresql" }}
{{- end }}

{{- if and .Values.ingress.enabled (not .Values.ingress.host) }}
{{- fail "ingress.enabled needs ingress.host" }}
{{- end }}
{{- if and .Values.ingress.enabled (not .Values.tls.enabled) (not (get $config.http "behind-proxy")) }}
{{- fail "with tls.enabled=false, the operator refuses the Ingress's plain HTTP unless config.http.behind-proxy is true" }}
{{- end }}
