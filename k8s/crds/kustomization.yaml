# Generated from the Java model by: mvn -Dquick test -Dtest=CrdsTest -Dregenerate
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [failurelogs.coxswain.io.yaml, jaxjobs.kubeflow.org.yaml, paddlejobs.kubeflow.org.yaml, pytorchjobs.kubeflow.org.yaml, tfjobs.kubeflow.org.yaml, trainingjobs.paddlepaddle.org.yaml, xgboostjobs.kubeflow.org.yaml]
