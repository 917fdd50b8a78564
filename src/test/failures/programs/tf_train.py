"""Trains with TensorFlow, and fails in the way that argv names."""
import os
import signal
import sys
import time

import tensorflow as tf

fault = sys.argv[1]


@tf.function
def lookup(ids):
    return tf.gather(tf.ones([4, 2]), ids)


@tf.function
def multiply(x):
    return tf.matmul(x, tf.ones([3, 3]))


def mirrored():
    strategy = tf.distribute.MultiWorkerMirroredStrategy()
    for step in range(6):
        if step == 3 and strategy.cluster_resolver.task_id == 1:
            os.kill(os.getpid(), signal.SIGKILL) if fault == "kill" else int("ten")
        strategy.reduce("SUM", strategy.run(lambda: tf.ones([2])), axis=None)
        print(f"step {step}", flush=True)


def parameter_server():
    resolver = tf.distribute.cluster_resolver.TFConfigClusterResolver()
    if resolver.task_type != "chief":
        kind, index = resolver.task_type, resolver.task_id
        server = tf.distribute.Server(resolver.cluster_spec(), kind, index, protocol="grpc")
        while kind == "ps" and not os.path.exists("trained"):
            time.sleep(0.1)
        open("vocabulary.txt") if kind == "ps" else server.join()
    strategy = tf.distribute.ParameterServerStrategy(resolver)
    with strategy.scope():
        weights = tf.Variable(1.0)
    open("trained", "w").close()
    while True:
        weights.assign_add(1.0).numpy()


if fault == "graph":
    lookup(tf.constant([9]))
elif fault == "tracing":
    multiply(tf.ones([2, 2]))
elif fault == "memory":
    tf.ones([2**24, 2**24])
elif fault == "records":
    list(tf.data.TFRecordDataset("missing.tfrecord"))
elif fault == "keras":
    model = tf.keras.Sequential([tf.keras.Input([4]), tf.keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    model.fit(tf.ones([8, 5]), tf.ones([8, 1]))
elif fault == "check":
    tf.config.threading.set_intra_op_parallelism_threads(-2)
    tf.ones([2, 2]) @ tf.ones([2, 2])
elif fault == "ps":
    parameter_server()
else:
    mirrored()
