# Generated from the Java model by: mvn -Dquick test -Dtest=CrdsTest -Dregenerate
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [clustertrainingruntimes.trainer.kubeflow.org.yaml, trainingruntimes.trainer.kubeflow.org.yaml, trainjobs.trainer.kubeflow.org.yaml]
