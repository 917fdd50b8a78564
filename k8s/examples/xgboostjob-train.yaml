# A Master and a Worker grow one set of boosted trees, each from its own rows. The Master also runs
# XGBoost's tracker. Where Python lacks XGBoost 3, an init container installs it into the pod's own
# volume.
#
#   ./coxswain local k8s/examples/xgboostjob-train.yaml    # on this machine
#   kubectl apply -f k8s/examples/xgboostjob-train.yaml    # on a cluster
apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata:
  name: trees
spec:
  runPolicy:
    backoffLimit: 3
  xgbReplicaSpecs:
    Master: &replica
      replicas: 1
      restartPolicy: ExitCode
      template:
        spec:
          volumes:
            - name: packages
              emptyDir: {}
          initContainers:
            - name: install
              image: python:3.12-slim
              volumeMounts:
                - name: packages
                  mountPath: /packages
              command:
                - sh
                - -c
                # The tracker of XGBoost 2.1 ignores the port that it is given.
                - >-
                  python3 -c 'import xgboost; assert xgboost.__version__ >= "3"' 2>/dev/null ||
                  python3 -m pip install -q --target /packages xgboost-cpu==3.4.1
          containers:
            - name: xgboost
              image: python:3.12-slim
              volumeMounts:
                - name: packages
                  mountPath: /packages
              env:
                - name: PYTHONPATH
                  value: /packages
              command:
                - python3
                - -c
                - |
                  import hashlib
                  import os
                  import socket
                  import sys
                  import time

                  import numpy as np
                  import xgboost as xgb
                  from xgboost.tracker import RabitTracker

                  RANK, RANKS = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
                  PORT = int(os.environ["MASTER_PORT"])


                  def master_address():
                      """A new pod's name takes a moment to resolve."""
                      for _ in range(300):
                          try:
                              return socket.gethostbyname(os.environ["MASTER_ADDR"])
                          except socket.gaierror:
                              time.sleep(1)
                      sys.exit("the Master's name does not resolve")


                  master = master_address()
                  if RANK == 0:
                      tracker = RabitTracker(n_workers=RANKS, host_ip=master, port=PORT, sortby="task")
                      tracker.start()

                  with xgb.collective.CommunicatorContext(
                      dmlc_tracker_uri=master, dmlc_tracker_port=PORT, dmlc_task_id=f"{RANK:05}", dmlc_retry=8
                  ):
                      print(f"rank {xgb.collective.get_rank()} of {xgb.collective.get_world_size()} joined")
                      x = np.random.default_rng(RANK).normal(size=(2000, 4))  # each rank sees different data
                      rows = xgb.DMatrix(x, label=np.tanh(x[:, 0] - x[:, 1]) + 0.3 * x[:, 2])
                      model = xgb.train(
                          {"max_depth": 4, "nthread": 1}, rows, 40, evals=[(rows, "train")], verbose_eval=10
                      )
                      digest = hashlib.sha256(model.save_raw()).hexdigest()[:12]
                      if xgb.collective.broadcast(digest, root=0) != digest:
                          sys.exit("the ranks' models differ")
                      print(f"done, model {digest}")

                  if RANK == 0:
                      tracker.wait_for()
    Worker: *replica
