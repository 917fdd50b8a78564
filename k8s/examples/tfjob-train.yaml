# Two TensorFlow workers train one network in step, on data that they generate. If either is lost,
# both are restarted and go on from the last checkpoint.
#
#   ./coxswain demo                                   # on this machine
#   kubectl apply -f k8s/examples/tfjob-train.yaml    # on a cluster
apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  name: train
spec:
  successPolicy: AllWorkers
  runPolicy:
    backoffLimit: 3
  tfReplicaSpecs:
    Worker:
      replicas: 2
      restartPolicy: ExitCode
      template:
        spec:
          # A worker whose peer is gone has nothing to save.
          terminationGracePeriodSeconds: 2
          volumes:
            # Needs no storage class: each worker writes to its own node, and the newest checkpoint
            # found is sent to all. To outlive every node, use a ReadWriteMany claim instead.
            - name: checkpoints
              hostPath:
                path: /var/lib/coxswain/checkpoints
                type: DirectoryOrCreate
          containers:
            - name: tensorflow
              image: tensorflow/tensorflow:2.19.0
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
                - name: TF_CPP_MIN_LOG_LEVEL
                  value: "2"
              command:
                - python3
                - -u
                - -c
                - |
                  import hashlib
                  import os
                  import pathlib
                  import sys
                  import time

                  import numpy as np
                  import tensorflow as tf

                  STEPS = int(os.environ["STEPS"])
                  CHECKPOINT_EVERY = int(os.environ["CHECKPOINT_EVERY"])
                  STEP_SECONDS = float(os.environ["STEP_SECONDS"])
                  CHECKPOINT = pathlib.Path(os.environ["CHECKPOINT_DIR"], "latest.npz")
                  BATCH, FEATURES = 64, 8

                  strategy = tf.distribute.MultiWorkerMirroredStrategy()
                  worker = strategy.cluster_resolver.task_id or 0
                  workers = strategy.num_replicas_in_sync
                  print(f"worker {worker} of {workers} joined, attempt {os.environ.get('COXSWAIN_ATTEMPT', 0)}")

                  with strategy.scope():
                      model = tf.keras.Sequential([
                          tf.keras.Input([FEATURES]),
                          tf.keras.layers.Dense(32, activation="tanh"),
                          tf.keras.layers.Dense(1),
                      ])
                      optimizer = tf.keras.optimizers.SGD(learning_rate=0.02, momentum=0.8)
                      optimizer.build(model.trainable_variables)
                  state = model.variables + optimizer.variables


                  def examples(seed, count):
                      """Points on a fixed curved surface, which the network has to learn."""
                      x = np.random.default_rng(seed).normal(size=(count, FEATURES)).astype("float32")
                      y = np.tanh(x[:, :1] - x[:, 1:2]) + 0.5 * np.tanh(2 * x[:, 2:3]) + 0.3 * x[:, 3:4]
                      return x, y


                  def held_out_loss():
                      x, y = examples(0, 1024)
                      return float(np.mean((model(x).numpy() - y) ** 2))


                  @tf.function
                  def train_step(x, y):
                      def on_replica():
                          with tf.GradientTape() as tape:
                              loss = tf.reduce_mean((model(x) - y) ** 2) / workers
                          gradients = tape.gradient(loss, model.trainable_variables)
                          optimizer.apply_gradients(zip(gradients, model.trainable_variables))

                      strategy.run(on_replica)


                  @tf.function
                  def gather(row):
                      return strategy.gather(strategy.run(lambda: tf.identity(row)), axis=0)


                  def from_every_worker(vector):
                      """One row a worker. Returns once all have called it."""
                      return gather(np.array([vector], "float32")).numpy()


                  def flatten(variables):
                      return np.concatenate([np.ravel(v.numpy()) for v in variables]).astype("float32")


                  def save(step):
                      CHECKPOINT.parent.mkdir(parents=True, exist_ok=True)
                      partial = CHECKPOINT.with_name(f"partial-{worker}.npz")
                      np.savez(partial, step=step, state=flatten(state))
                      partial.replace(CHECKPOINT)  # atomic, so a kill cannot leave half a file


                  def resume():
                      """Gives all workers the newest checkpoint that any can read, and returns its step."""
                      step, values = 0, flatten(state)
                      if CHECKPOINT.exists():
                          with np.load(CHECKPOINT) as saved:
                              step, values = int(saved["step"]), saved["state"]
                      newest = max(from_every_worker([step, *values]), key=lambda row: row[0])
                      ends = np.cumsum([np.prod(v.shape, dtype=int) for v in state])
                      for variable, part in zip(state, np.split(newest[1:], ends)):
                          variable.assign(part.reshape(variable.shape).astype(variable.dtype))
                      return int(newest[0])


                  untrained_loss = held_out_loss()
                  start = resume()
                  print(f"{'resumed from' if start else 'starting at'} step {start}, loss {held_out_loss():.4f}")

                  for step in range(start + 1, STEPS + 1):
                      train_step(*examples([step, worker], BATCH))  # each worker sees different data
                      if step % CHECKPOINT_EVERY == 0:
                          save(step)
                          print(f"step {step} of {STEPS}, loss {held_out_loss():.4f}, checkpoint saved")
                      time.sleep(STEP_SECONDS)

                  weights = from_every_worker(flatten(model.variables))
                  if not (weights == weights[0]).all():
                      sys.exit("the workers' weights differ")
                  if not held_out_loss() < untrained_loss:
                      sys.exit("the loss did not fall")
                  digest = hashlib.sha256(weights[worker].tobytes()).hexdigest()[:12]
                  print(f"done, loss {held_out_loss():.4f}; weights {digest} are equal on every worker")
                  CHECKPOINT.unlink(missing_ok=True)  # the next job of this name starts afresh
