{{- if .Values.tls.enabled }}
{{ include "coxswain.tlsSecret" (list . "coxswain-https" .Values.tls.existingSecret) }}
{{- end }}
