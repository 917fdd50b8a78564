# A launcher runs mpirun on two workers, whose ranks add up their numbers. If a worker is lost, the job starts again
# at no cost.
#
#   kubectl apply --server-side -k k8s/crds/mpi
#   kubectl apply -f k8s/examples/mpijob-allreduce.yaml
#
# Replace the image with one that has Open MPI, mpi4py and sshd. docs/mpijob.md says how it must set up SSH.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: allreduce
spec:
  slotsPerWorker: 1
  mpiReplicaSpecs:
    Launcher:
      template:
        spec:
          containers:
            - name: mpi
              image: registry.example.com/mpi4py:1
              env:
                - {name: OMPI_ALLOW_RUN_AS_ROOT, value: "1"}
                - {name: OMPI_ALLOW_RUN_AS_ROOT_CONFIRM, value: "1"}
              command:
                - mpirun
                - -n
                - "2"
                - python3
                - -u
                - -m
                - mpi4py
                - -c
                - |
                  import socket
                  import time

                  from mpi4py import MPI

                  STEPS = 20
                  world = MPI.COMM_WORLD
                  hosts = world.allgather(socket.gethostname())
                  for step in range(1, STEPS + 1):
                      total = world.allreduce(step * (world.rank + 1))
                      if world.rank == 0:
                          print(f"step {step} of {STEPS}, sum {total} from {' and '.join(hosts)}")
                      time.sleep(0.1)
    Worker:
      replicas: 2
      template:
        spec:
          # With no command, a worker runs sshd.
          containers:
            - name: mpi
              image: registry.example.com/mpi4py:1
