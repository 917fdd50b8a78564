"""Reduces with MPI. Rank 1 fails at step 3 in the way that argv names."""
import ctypes
import os
import signal
import sys

from mpi4py import MPI

fault, world = sys.argv[1], MPI.COMM_WORLD
for step in range(6):
    if step == 3 and world.rank == 1:
        if fault == "segfault":
            ctypes.string_at(0)
        elif fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        elif fault == "rank":
            world.send(step, dest=9)
        print({}["label"])
    print(f"step {step} sum {world.allreduce(1)}", flush=True)
