"""Runs TensorFlow graphs, and fails in the way that argv names."""
import sys

import tensorflow as tf

fault = sys.argv[1]
if fault == "labels":
    model = tf.keras.Sequential([tf.keras.Input([4]), tf.keras.layers.Dense(2)])
    model.compile("sgd", "sparse_categorical_crossentropy")
    model.fit(tf.ones([8, 4]), tf.fill([8], 7))
strategy = tf.distribute.MultiWorkerMirroredStrategy()
rank = strategy.cluster_resolver.task_id


def rows():
    for step in range(6):
        if step == 3 and fault == "generator" and rank == 1:
            raise OSError("the shard is corrupt")
        yield [1.0]


@tf.function
def train_step(x):
    def on_replica():
        return tf.distribute.get_replica_context().all_reduce("SUM", tf.identity(x))

    return strategy.run(on_replica)


for step, row in enumerate(tf.data.Dataset.from_generator(rows, tf.float32)):
    assert (step, rank, fault) != (3, 0, "chief")
    print(f"step {step} sum {train_step(row)}", flush=True)
