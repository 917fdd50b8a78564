{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "coxswain.metadata" (list . "coxswain" .Values.serviceMonitor.labels) }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: coxswain
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
{{- end }}
{{- if .Values.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "coxswain.metadata" (list . "coxswain" .Values.alerts.labels) }}
spec: {{- (.Files.Get "files/alerts.yaml" | fromYaml).spec | toYaml | nindent 2 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
{{ include "coxswain.metadata" (list . "coxswain-dashboard" .Values.dashboard.labels) }}
data:
  coxswain.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
