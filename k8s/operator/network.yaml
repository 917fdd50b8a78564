# The HTTP API, the page and the metrics.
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
---
# Resolves to every replica, so that members of the event bus find each other.
apiVersion: v1
kind: Service
metadata:
  name: coxswain-members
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
# Hazelcast authenticates nobody, so this is all that guards the membership port.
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
        # From elsewhere the namespace needs the label too, since any user can label a pod.
        - namespaceSelector:
            matchLabels:
              coxswain.io/bus-member: "true"
          podSelector:
            matchLabels:
              coxswain.io/bus-member: "true"
