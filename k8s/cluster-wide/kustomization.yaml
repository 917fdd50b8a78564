apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: coxswain-system
resources:
  - namespace.yaml
  - ../operator
  - ../job-rights
  - rbac.yaml
  - user-roles.yaml
