# Runtimes for TrainJobs, under the names that Kubeflow's SDK asks for. Apply k8s/crds/trainer first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - runtimes.yaml
  - rbac.yaml
