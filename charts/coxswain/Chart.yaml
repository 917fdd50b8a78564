apiVersion: v2
name: coxswain
description: A Kubernetes operator for distributed machine-learning training
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
annotations:
  licenses: Apache-2.0
