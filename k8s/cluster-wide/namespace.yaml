apiVersion: v1
kind: Namespace
metadata:
  name: coxswain-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
