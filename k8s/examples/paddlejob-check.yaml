# Two Workers meet through PaddlePaddle's launcher, which reads the PADDLE_ variables that the
# operator sets, and run its built-in check of collective training. Put your script in the place of
# run_check.
#
#   ./coxswain local k8s/examples/paddlejob-check.yaml    # on this machine, if Python has PaddlePaddle
#   kubectl apply -f k8s/examples/paddlejob-check.yaml    # on a cluster
apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata:
  name: collective
spec:
  runPolicy:
    backoffLimit: 3
  paddleReplicaSpecs:
    Worker:
      replicas: 2
      restartPolicy: OnFailure
      template:
        spec:
          containers:
            - name: paddle
              image: paddlepaddle/paddle:3.0.0
              command: [python3, -m, paddle.distributed.launch, run_check]
