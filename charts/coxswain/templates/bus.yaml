{{- /* The files in k8s/bus explain each object. */ -}}
{{- if .Values.bus.enabled }}
{{ include "coxswain.tlsSecret" (list . "coxswain-bus-tls" .Values.bus.existingSecret) }}
---
apiVersion: v1
kind: Service
{{ include "coxswain.metadata" (list . "coxswain-members") }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: coxswain
  ports:
    - name: membership
      port: 5701
      targetPort: membership
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "coxswain.metadata" (list . "coxswain-bus") }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: coxswain
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 5701
        - port: 5801
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: coxswain
        - podSelector:
            matchLabels:
              coxswain.io/bus-member: "true"
        - namespaceSelector:
            matchLabels:
              coxswain.io/bus-member: "true"
          podSelector:
            matchLabels:
              coxswain.io/bus-member: "true"
{{- end }}
