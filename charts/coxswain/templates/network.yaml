apiVersion: v1
kind: Service
{{ include "coxswain.metadata" (list . "coxswain") }}
spec:
  selector:
    app.kubernetes.io/name: coxswain
  ports:
    - name: http
      port: 8080
      targetPort: http
    {{- if .Values.tls.enabled }}
    - name: https
      port: 8443
      targetPort: https
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "coxswain.metadata" (list . "coxswain") }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: coxswain
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 8080
        {{- if .Values.tls.enabled }}
        - port: 8443
        {{- end }}
