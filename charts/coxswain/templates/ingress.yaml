{{- $ingress := .Values.ingress }}
{{- if $ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "coxswain.metadata" (list . "coxswain") }}
  {{- with $ingress.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- /* Callers send Kubernetes tokens, so the Ingress always asks for TLS, if only with the controller's own certificate. */}}
  tls:
    - hosts: [{{ quote $ingress.host }}]
      {{- with $ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: coxswain
                port:
                  name: {{ if .Values.tls.enabled }}https{{ else }}http{{ end }}
{{- end }}
