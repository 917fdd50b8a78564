# Port 8443 serves the API and the page. Port 8080 serves the probes, the metrics and kubectl port-forward.
apiVersion: v1
kind: Service
metadata:
  name: coxswain
spec:
  selector:
    app.kubernetes.io/name: coxswain
  ports:
    - name: http
      port: 8080
      targetPort: http
    - name: https
      port: 8443
      targetPort: https
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: coxswain
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: coxswain
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 8080
        - port: 8443
