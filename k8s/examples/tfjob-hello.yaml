# The smallest distributed job: two workers that print their place in the cluster.
# It needs only a shell.
#
#   ./coxswain local k8s/examples/tfjob-hello.yaml
apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  name: hello
spec:
  successPolicy: AllWorkers
  tfReplicaSpecs:
    Worker:
      replicas: 2
      restartPolicy: Never
      template:
        spec:
          containers:
            - name: tensorflow
              image: busybox:1.37
              command: [sh, -c, 'echo "Hello from $HOSTNAME. TF_CONFIG is $TF_CONFIG"']
