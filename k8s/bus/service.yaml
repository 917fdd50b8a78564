# Resolves to every replica, so that members of the event bus find each other.
apiVersion: v1
kind: Service
metadata:
  name: coxswain-members
  labels:
    app.kubernetes.io/name: coxswain
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: coxswain
  ports:
    - name: membership
      port: 5701
      targetPort: membership
