# A Chief hands training steps to two Workers, and a parameter server (PS) holds the weights. A lost
# Worker is replaced alone while the rest go on. A lost PS takes the weights with it, so then all are
# restarted and go on from the Chief's last checkpoint.
#
#   ./coxswain local k8s/examples/tfjob-parameter-server.yaml    # on this machine, with TensorFlow
#   kubectl apply -f k8s/examples/tfjob-parameter-server.yaml    # on a cluster
apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  name: async
spec:
  runPolicy:
    backoffLimit: 3
  tfReplicaSpecs:
    Chief:
      replicas: 1
      restartPolicy: ExitCode
      template: &template
        spec:
          # Only the Chief saves anything, and it does so as it goes.
          terminationGracePeriodSeconds: 2
          volumes:
            # Needs no storage class, but a Chief that moves to another node starts afresh. To
            # resume on any node, use a claim instead.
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
                # Lets the Chief notice a lost Worker, and give its steps to another.
                - name: GRPC_FAIL_FAST
                  value: use_caller
                - name: TF_CPP_MIN_LOG_LEVEL
                  value: "2"
              command:
                - python3
                - -u
                - -c
                - |
                  import os
                  import pathlib
                  import sys
                  import time

                  import numpy as np
                  import tensorflow as tf

                  STEPS, CHECKPOINT_EVERY, BATCH = 200, 25, 64
                  CHECKPOINT = pathlib.Path(os.environ["CHECKPOINT_DIR"], "latest.npz")
                  TRUE_WEIGHTS = np.array([[2], [-1], [0.5], [3]], "float32")

                  resolver = tf.distribute.cluster_resolver.TFConfigClusterResolver()
                  if resolver.task_type != "chief":
                      server = tf.distribute.Server(
                          resolver.cluster_spec(), resolver.task_type, resolver.task_id, protocol="grpc"
                      )
                      print(f"{resolver.task_type} {resolver.task_id} is serving")
                      server.join()  # never returns; the job ends with its Chief

                  start, values = 0, np.zeros_like(TRUE_WEIGHTS)
                  if CHECKPOINT.exists():
                      with np.load(CHECKPOINT) as saved:
                          start, values = int(saved["step"]), saved["weights"]

                  strategy = tf.distribute.ParameterServerStrategy(resolver)
                  coordinator = tf.distribute.coordinator.ClusterCoordinator(strategy)
                  with strategy.scope():
                      weights = tf.Variable(values)
                  print(f"{'resumed from' if start else 'starting at'} step {start}")


                  @tf.function
                  def train_step(seed):
                      def on_replica():
                          x = tf.random.stateless_normal([BATCH, len(TRUE_WEIGHTS)], [seed, 0])
                          with tf.GradientTape() as tape:
                              loss = tf.reduce_mean((x @ weights - x @ TRUE_WEIGHTS) ** 2)
                          weights.assign_sub(0.05 * tape.gradient(loss, weights))

                      strategy.run(on_replica)


                  def save(step):
                      CHECKPOINT.parent.mkdir(parents=True, exist_ok=True)
                      partial = CHECKPOINT.with_name("partial.npz")
                      np.savez(partial, step=step, weights=weights.numpy())
                      partial.replace(CHECKPOINT)  # atomic, so a kill cannot leave half a file


                  for step in range(start + 1, STEPS + 1):
                      coordinator.schedule(train_step, args=(tf.constant(step),))
                      if step % CHECKPOINT_EVERY == 0:
                          coordinator.join()
                          save(step)
                          print(f"step {step} of {STEPS}, checkpoint saved")
                      time.sleep(0.03)  # so that there is time to watch

                  coordinator.join()
                  if not np.allclose(weights.numpy(), TRUE_WEIGHTS, atol=0.1):
                      sys.exit(f"the model did not converge: {weights.numpy().ravel()}")
                  print(f"done, weights {np.round(weights.numpy().ravel(), 3)}")
                  CHECKPOINT.unlink(missing_ok=True)  # the next job of this name starts afresh
    PS:
      replicas: 1
      restartPolicy: ExitCode
      template: *template
    Worker:
      replicas: 2
      restartPolicy: ExitCode
      template: *template
