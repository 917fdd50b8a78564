# Two JAX processes fit one linear model. Each holds half of every batch, and JAX sums their
# gradients. Where Python lacks JAX, an init container installs it into the pod's own volume.
#
#   ./coxswain local k8s/examples/jaxjob-train.yaml    # on this machine
#   kubectl apply -f k8s/examples/jaxjob-train.yaml    # on a cluster
apiVersion: kubeflow.org/v1
kind: JAXJob
metadata:
  name: regression
spec:
  runPolicy:
    backoffLimit: 3
  jaxReplicaSpecs:
    Worker:
      replicas: 2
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
                - python3 -c 'import jax' 2>/dev/null || python3 -m pip install -q --target /packages jax==0.10.2
          containers:
            - name: jax
              image: python:3.12-slim
              volumeMounts:
                - name: packages
                  mountPath: /packages
              env:
                - name: PYTHONPATH
                  value: /packages
                - name: JAX_PLATFORMS
                  value: cpu
              command:
                - python3
                - -c
                - |
                  import os
                  import sys

                  import jax
                  import numpy as np
                  from jax.sharding import Mesh, NamedSharding, PartitionSpec

                  STEPS, BATCH = 100, 64
                  TRUE_WEIGHTS = np.array([2, -1, 0.5, 3], "float32")

                  jax.distributed.initialize(
                      f"{os.environ['COORDINATOR_ADDRESS']}:{os.environ['COORDINATOR_PORT']}",
                      num_processes=int(os.environ["NUM_PROCESSES"]),
                      process_id=int(os.environ["PROCESS_ID"]),
                  )
                  print(f"process {jax.process_index()} of {jax.process_count()} joined")
                  by_rows = NamedSharding(Mesh(jax.devices(), ["rows"]), PartitionSpec("rows"))


                  def batch(step):
                      """One array across all processes, of which each makes its own rows."""
                      random = np.random.default_rng([step, jax.process_index()])
                      x = random.normal(size=(BATCH, len(TRUE_WEIGHTS))).astype("float32")
                      return [jax.make_array_from_process_local_data(by_rows, a) for a in (x, x @ TRUE_WEIGHTS)]


                  @jax.jit
                  def train_step(weights, x, y):
                      loss, gradient = jax.value_and_grad(lambda w: ((x @ w - y) ** 2).mean())(weights)
                      return weights - 0.02 * gradient, loss


                  weights = np.zeros_like(TRUE_WEIGHTS)
                  for step in range(1, STEPS + 1):
                      weights, loss = jax.block_until_ready(train_step(weights, *batch(step)))
                      if step % 25 == 0:
                          print(f"step {step} of {STEPS}, loss {float(loss):.4f}")

                  if not np.allclose(weights, TRUE_WEIGHTS, atol=0.1):
                      sys.exit(f"the model did not converge: {weights}")
                  print(f"done, weights {np.round(np.asarray(weights), 3)}")
