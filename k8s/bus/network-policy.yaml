# Hazelcast authenticates nobody, so a NetworkPolicy is all that guards the membership port.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: coxswain-bus
  labels:
    app.kubernetes.io/name: coxswain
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
        # A pod in another namespace also needs the label on its namespace, since any user can label
        # a pod.
        - namespaceSelector:
            matchLabels:
              coxswain.io/bus-member: "true"
          podSelector:
            matchLabels:
              coxswain.io/bus-member: "true"
