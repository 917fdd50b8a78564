# A PyTorch job with a bug: rank 1 raises a KeyError at step 30, on every attempt. It shows how Coxswain
# follows a job's progress, names the real error, and stops retrying. docs/pytorch.md walks through it.
#
#   ./coxswain local k8s/examples/pytorchjob-bug.yaml    # on this machine, with torchrun and tqdm installed
#   kubectl apply -f k8s/examples/pytorchjob-bug.yaml    # on a cluster
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: buggy
  annotations:
    coxswain.io/progress: auto
    coxswain.io/stall-timeout: 5m
    coxswain.io/max-restarts-without-progress: "2"
spec:
  nprocPerNode: "1"
  pytorchReplicaSpecs:
    Master: &replica
      replicas: 1
      restartPolicy: OnFailure
      template:
        spec:
          terminationGracePeriodSeconds: 2
          volumes:
            - name: workspace
              emptyDir: {}
          containers:
            - name: pytorch
              image: pytorch/pytorch:2.7.1-cuda12.6-cudnn9-runtime
              workingDir: /workspace
              volumeMounts:
                - name: workspace
                  mountPath: /workspace
              env:
                - name: OMP_NUM_THREADS
                  value: "1"
              # A real job has its program in its image. This one writes it first.
              command:
                - sh
                - -c
                - |
                  cat > train.py <<'END'
                  import time

                  import torch
                  import torch.distributed as dist
                  from tqdm import tqdm

                  STEPS = 200

                  dist.init_process_group("gloo")
                  rank = dist.get_rank()
                  model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(8, 1))
                  optimizer = torch.optim.SGD(model.parameters(), lr=0.05)


                  def batch(step):
                      x = torch.randn(64, 8)
                      is_misspelt = rank == 1 and step == 30
                      return {"x": x, "lable" if is_misspelt else "label": x.sum(dim=1, keepdim=True)}


                  bar = tqdm(range(STEPS), disable=rank != 0, mininterval=0)
                  for step in bar:
                      data = batch(step)
                      loss = torch.nn.functional.mse_loss(model(data["x"]), data["label"])
                      optimizer.zero_grad()
                      loss.backward()
                      optimizer.step()
                      bar.set_postfix(loss=f"{loss.item():.4f}", refresh=False)
                      time.sleep(0.1)
                  dist.destroy_process_group()
                  END
                  exec torchrun train.py
    Worker: *replica
