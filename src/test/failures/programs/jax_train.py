"""Trains with JAX, and fails in the way that argv names."""
import os
import signal
import sys
import time

import jax
import jax.numpy as jnp
from jax.experimental import multihost_utils

fault = sys.argv[1]
if fault == "tracer":
    jax.jit(lambda x: x if x > 0 else -x)(1.0)
elif fault == "shape":
    jnp.ones((2, 3)) @ jnp.ones((2, 3))
elif fault == "memory":
    jnp.ones((2**24, 2**24)).block_until_ready()
elif fault == "nan":
    jax.config.update("jax_debug_nans", True)
    jnp.log(-1.0)
else:
    rank = int(os.environ["RANK"])
    jax.distributed.initialize(
        "127.0.0.1:29500", 2, rank, initialization_timeout=5, heartbeat_timeout_seconds=4,
        shutdown_timeout_seconds=4,
    )
    for step in range(6):
        if step == 3 and fault == "coordinator":
            os.kill(os.getpid(), signal.SIGKILL) if rank == 0 else time.sleep(600)
        if step == 3 and rank == 1:
            os.kill(os.getpid(), signal.SIGKILL) if fault == "kill" else int("ten")
        multihost_utils.process_allgather(jnp.ones(2))
        print(f"step {step}", flush=True)
