# An elastic Paddle job. It starts with two trainers, grows to as many as eight while the cluster has
# room, and shrinks when other pods wait. Name an image that has paddle_k8s and your program.
#
#   kubectl apply -f k8s/trainingjob-rbac.yaml -f k8s/examples/trainingjob-elastic.yaml
#   kubectl get tj elastic --watch
apiVersion: paddlepaddle.org/v1
kind: TrainingJob
metadata:
  name: elastic
spec:
  image: paddlepaddle/paddlecloud-job
  fault_tolerant: true
  passes: 10
  runPolicy:
    ttlSecondsAfterFinished: 86400
  master:
    resources:
      requests: {cpu: 250m, memory: 256Mi}
  pserver:
    min-instance: 2
    resources:
      requests: {cpu: 500m, memory: 512Mi}
  trainer:
    entrypoint: python train.py
    workspace: /workspace
    min-instance: 2
    max-instance: 8
    resources:
      requests: {cpu: "1", memory: 1Gi}
