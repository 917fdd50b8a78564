# An initializer makes a dataset, and two nodes then train on it with PyTorch. If either is lost, both are restarted and
# go on from the last checkpoint. The dataset is not made again.
#
#   ./coxswain local k8s/examples/trainjob-train.yaml    # on this machine, with torchrun on PATH
#   kubectl apply --server-side -k k8s/crds/trainer      # on a cluster that has ReadWriteMany storage
#   kubectl apply -f k8s/examples/trainjob-train.yaml
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata:
  name: torch-with-data
  labels:
    trainer.kubeflow.org/framework: torch
spec:
  mlPolicy:
    torch: {}
  template:
    spec:
      volumeClaimPolicies:
        - templates:
            - metadata:
                name: initializer
              spec:
                accessModes: [ReadWriteMany]
                resources:
                  requests: {storage: 1Gi}
      replicatedJobs:
        - name: dataset-initializer
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: dataset-initializer
            spec:
              template:
                spec:
                  containers:
                    - name: dataset-initializer
                      image: &image pytorch/pytorch:2.7.1-cuda12.6-cudnn9-runtime
                      volumeMounts: &mounts
                        - {name: initializer, mountPath: /workspace}
                      env: &env
                        - {name: WORKSPACE, value: /workspace}
                      command:
                        - python3
                        - -c
                        - |
                          import json
                          import os
                          import pathlib
                          import random

                          random.seed(os.environ["STORAGE_URI"])
                          points = [[random.gauss(0, 1) for _ in range(4)] for _ in range(2048)]
                          rows = [[*x, 2 * x[0] - x[1] + 0.5 * x[2]] for x in points]
                          pathlib.Path(os.environ["WORKSPACE"], "dataset.json").write_text(json.dumps(rows))
                          print(f"wrote {len(rows)} rows")
        - name: node
          dependsOn:
            - {name: dataset-initializer, status: Complete}
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: trainer
            spec:
              template:
                spec:
                  # A rank whose peer is gone has nothing to save.
                  terminationGracePeriodSeconds: 2
                  containers:
                    - name: node
                      image: *image
                      volumeMounts: *mounts
                      env: *env
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: regression
spec:
  runtimeRef:
    kind: TrainingRuntime
    name: torch-with-data
  initializer:
    dataset:
      storageUri: random://seven
  trainer:
    numNodes: 2
    numProcPerNode: 1
    command:
      - torchrun
      - --no-python
      - python3
      - -u
      - -c
      - |
        import hashlib
        import json
        import os
        import pathlib
        import time

        import torch
        import torch.distributed as dist

        STEPS, CHECKPOINT_EVERY = 100, 25
        WORKSPACE = pathlib.Path(os.environ["WORKSPACE"])
        CHECKPOINT = WORKSPACE / "latest.pt"

        dist.init_process_group("gloo")
        rank, ranks = dist.get_rank(), dist.get_world_size()
        shard = torch.tensor(json.loads((WORKSPACE / "dataset.json").read_text()))[rank::ranks]
        print(f"rank {rank} of {ranks} has {len(shard)} rows")

        model, start = torch.nn.Linear(4, 1), 0
        if CHECKPOINT.exists():
            saved = torch.load(CHECKPOINT, weights_only=True)
            model.load_state_dict(saved["model"])
            start = saved["step"]
            print(f"resumed from step {start}")
        parallel = torch.nn.parallel.DistributedDataParallel(model)
        optimizer = torch.optim.SGD(model.parameters(), lr=0.02)

        for step in range(start + 1, STEPS + 1):
            optimizer.zero_grad()
            loss = torch.nn.functional.mse_loss(parallel(shard[:, :4]), shard[:, 4:])
            loss.backward()
            optimizer.step()
            if step % CHECKPOINT_EVERY == 0:
                if rank == 0:
                    torch.save({"step": step, "model": model.state_dict()}, WORKSPACE / "partial.pt")
                    (WORKSPACE / "partial.pt").replace(CHECKPOINT)  # atomic, so a kill cannot leave half a file
                dist.barrier()
                print(f"step {step} of {STEPS}, loss {loss.item():.4f}, checkpoint saved")
            time.sleep(0.03)

        digests = [None] * ranks
        dist.all_gather_object(digests, hashlib.sha256(repr(model.weight.tolist()).encode()).hexdigest()[:12])
        assert len(set(digests)) == 1, "the ranks' weights differ"
        print(f"done; weights {digests[0]} are equal on every rank")
        if rank == 0:
            CHECKPOINT.unlink(missing_ok=True)
        dist.destroy_process_group()
