# A Master and a Worker train one network with PyTorch's DistributedDataParallel, on data that they
# generate. If either is lost, both are restarted and go on from the last checkpoint.
#
#   ./coxswain local k8s/examples/pytorchjob-train.yaml    # on this machine, with torchrun on PATH
#   kubectl apply -f k8s/examples/pytorchjob-train.yaml    # on a cluster
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: ddp
spec:
  nprocPerNode: "1"
  runPolicy:
    backoffLimit: 3
  pytorchReplicaSpecs:
    Master: &replica
      replicas: 1
      # Not ExitCode: torchrun exits with 1 however its rank died, even by SIGKILL.
      restartPolicy: OnFailure
      template:
        spec:
          # A rank whose peer is gone has nothing to save.
          terminationGracePeriodSeconds: 2
          volumes:
            # Needs no storage class: each rank writes to its own node, and the newest checkpoint
            # found is sent to all. To outlive every node, use a ReadWriteMany claim instead.
            - name: checkpoints
              hostPath:
                path: /var/lib/coxswain/checkpoints
                type: DirectoryOrCreate
          containers:
            - name: pytorch
              image: pytorch/pytorch:2.7.1-cuda12.6-cudnn9-runtime
              volumeMounts:
                - name: checkpoints
                  mountPath: /checkpoints
              env:
                - name: NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.namespace
                - name: JOB
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.labels['training.kubeflow.org/job-name']
                - name: CHECKPOINT_DIR
                  value: /checkpoints/$(NAMESPACE)/$(JOB)
                - name: STEPS
                  value: "200"
                - name: CHECKPOINT_EVERY
                  value: "25"
                # A pause after each step, so that there is time to watch.
                - name: STEP_SECONDS
                  value: "0.03"
                - name: OMP_NUM_THREADS
                  value: "1"
              # torchrun finds its peers by the PET_ variables that the operator sets.
              command:
                - torchrun
                - --no-python
                - python3
                - -u
                - -c
                - |
                  import hashlib
                  import os
                  import pathlib
                  import sys
                  import time

                  import torch
                  import torch.distributed as dist

                  STEPS = int(os.environ["STEPS"])
                  CHECKPOINT_EVERY = int(os.environ["CHECKPOINT_EVERY"])
                  STEP_SECONDS = float(os.environ["STEP_SECONDS"])
                  CHECKPOINT = pathlib.Path(os.environ["CHECKPOINT_DIR"], "latest.pt")
                  BATCH, FEATURES = 64, 8

                  dist.init_process_group("gloo")
                  rank, ranks = dist.get_rank(), dist.get_world_size()
                  print(f"rank {rank} of {ranks} joined, attempt {os.environ.get('COXSWAIN_ATTEMPT', 0)}")

                  model = torch.nn.Sequential(torch.nn.Linear(FEATURES, 32), torch.nn.Tanh(), torch.nn.Linear(32, 1))
                  parallel = torch.nn.parallel.DistributedDataParallel(model)
                  optimizer = torch.optim.SGD(model.parameters(), lr=0.02, momentum=0.8)


                  def examples(seed, count):
                      """Points on a fixed curved surface, which the network has to learn."""
                      x = torch.randn(count, FEATURES, generator=torch.Generator().manual_seed(seed))
                      y = torch.tanh(x[:, :1] - x[:, 1:2]) + 0.5 * torch.tanh(2 * x[:, 2:3]) + 0.3 * x[:, 3:4]
                      return x, y


                  @torch.no_grad()
                  def held_out_loss():
                      x, y = examples(0, 1024)
                      return torch.nn.functional.mse_loss(model(x), y).item()


                  def train_step(x, y):
                      optimizer.zero_grad()
                      torch.nn.functional.mse_loss(parallel(x), y).backward()
                      optimizer.step()


                  def from_every_rank(value):
                      """One entry a rank. Returns once all have called it."""
                      values = [None] * ranks
                      dist.all_gather_object(values, value)
                      return values


                  def snapshot(step):
                      return {"step": step, "model": model.state_dict(), "optimizer": optimizer.state_dict()}


                  def save(step):
                      CHECKPOINT.parent.mkdir(parents=True, exist_ok=True)
                      partial = CHECKPOINT.with_name(f"partial-{rank}.pt")
                      torch.save(snapshot(step), partial)
                      partial.replace(CHECKPOINT)  # atomic, so a kill cannot leave half a file


                  def resume():
                      """Gives all ranks the newest checkpoint that any can read, and returns its step."""
                      own = torch.load(CHECKPOINT, weights_only=True) if CHECKPOINT.exists() else snapshot(0)
                      newest = max(from_every_rank(own), key=lambda saved: saved["step"])
                      model.load_state_dict(newest["model"])
                      optimizer.load_state_dict(newest["optimizer"])
                      return newest["step"]


                  untrained_loss = held_out_loss()
                  start = resume()
                  print(f"{'resumed from' if start else 'starting at'} step {start}, loss {held_out_loss():.4f}")

                  for step in range(start + 1, STEPS + 1):
                      train_step(*examples(step * ranks + rank, BATCH))  # each rank sees different data
                      if step % CHECKPOINT_EVERY == 0:
                          save(step)
                          print(f"step {step} of {STEPS}, loss {held_out_loss():.4f}, checkpoint saved")
                      time.sleep(STEP_SECONDS)

                  weights = torch.nn.utils.parameters_to_vector(model.parameters()).tolist()
                  digest = hashlib.sha256(repr(weights).encode()).hexdigest()[:12]
                  if set(from_every_rank(digest)) != {digest}:
                      sys.exit("the ranks' weights differ")
                  if not held_out_loss() < untrained_loss:
                      sys.exit("the loss did not fall")
                  print(f"done, loss {held_out_loss():.4f}; weights {digest} are equal on every rank")
                  CHECKPOINT.unlink(missing_ok=True)  # the next job of this name starts afresh
                  dist.destroy_process_group()
    Worker: *replica
