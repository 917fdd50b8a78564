# A job gives the command, usually torchrun, which finds its peers in the PET_ variables.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata:
  name: torch-distributed
  labels:
    trainer.kubeflow.org/framework: torch
spec:
  mlPolicy:
    numNodes: 1
    torch: {}
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: trainer
            spec:
              template:
                spec:
                  containers:
                    - name: node
                      image: pytorch/pytorch:2.9.1-cuda12.8-cudnn9-runtime
---
# A job's program passes the three JAX_ variables to jax.distributed.initialize.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata:
  name: jax-distributed
  labels:
    trainer.kubeflow.org/framework: jax
spec:
  mlPolicy:
    numNodes: 1
    jax: {}
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: trainer
            spec:
              template:
                spec:
                  containers:
                    - name: node
                      image: nvcr.io/nvidia/jax:25.10-py3
---
# A job's program starts the tracker where DMLC_TASK_ID is 0.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata:
  name: xgboost-distributed
  labels:
    trainer.kubeflow.org/framework: xgboost
spec:
  mlPolicy:
    numNodes: 1
    xgboost: {}
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: trainer
            spec:
              template:
                spec:
                  containers:
                    - name: node
                      image: rapidsai/base:25.10-cuda12-py3.12
---
# A job gives the command, usually mpirun. Its launcher is the first node. The image needs Open MPI, and an sshd that
# user 1000 can run on port 2222.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata:
  name: deepspeed-distributed
  labels:
    trainer.kubeflow.org/framework: deepspeed
spec:
  mlPolicy:
    numNodes: 1
    mpi:
      runLauncherAsNode: true
      sshAuthMountPath: /home/mpiuser/.ssh
  template:
    spec:
      successPolicy:
        operator: All
        targetReplicatedJobs: [launcher]
      replicatedJobs:
        - name: node
          template:
            spec:
              template:
                spec:
                  # The group makes the private key readable.
                  securityContext: &user {runAsUser: 1000, fsGroup: 1000}
                  containers:
                    - name: node
                      image: &image ghcr.io/kubeflow/trainer/deepspeed-runtime:v2.3.0
                      command: [/usr/sbin/sshd, -De, -f, /home/mpiuser/.sshd_config]
                      readinessProbe:
                        tcpSocket: {port: 2222}
                        periodSeconds: 2
        - name: launcher
          dependsOn:
            - {name: node, status: Ready}
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: trainer
            spec:
              template:
                spec:
                  securityContext: *user
                  containers:
                    - name: node
                      image: *image
