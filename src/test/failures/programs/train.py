"""Trains with PyTorch and gloo. The last rank fails at step 3 in the way that argv names."""
import ctypes
import datetime
import logging
import os
import signal
import socket
import sys
import time

import torch
import torch.distributed as dist


class Rows(torch.utils.data.Dataset):
    def __init__(self, fault):
        self.fault = fault

    def __len__(self):
        return 4

    def __getitem__(self, index):
        if self.fault == "loader-killed":
            os.kill(os.getpid(), signal.SIGKILL)
        return open(f"shard-{index}.bin").read()


def upload():
    ours, theirs = socket.socketpair()
    theirs.close()
    ours.sendall(b"checkpoint")


def fail(fault, model):
    if fault == "key":
        print({"image": 1}["label"])
    elif fault == "shape":
        model.module(torch.ones(2, 7))
    elif fault == "assert":
        assert torch.tensor(float("nan")).isfinite(), "the loss is not finite"
    elif fault == "memory":
        torch.empty(2**50)
    elif fault == "segfault":
        ctypes.string_at(0)
    elif fault == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    elif fault == "hang":
        time.sleep(600)
    elif fault == "exit":
        sys.exit("the dataset is empty")
    elif fault == "upload":
        upload()
    elif fault == "checkpoint":
        torch.load(__file__)
    elif fault == "cuda":
        torch.ones(1).cuda()
    elif fault.startswith("loader"):
        list(torch.utils.data.DataLoader(Rows(fault), num_workers=1))


def train(fault):
    seconds = 4 if fault in ("hang", "monitored", "absent") else 30
    dist.init_process_group("gloo", timeout=datetime.timedelta(seconds=seconds))
    last = dist.get_rank() == dist.get_world_size() - 1
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(4, 1))
    for step in range(6):
        if step == 1 and fault == "kill":
            try:
                upload()
            except OSError:
                logging.exception("the upload failed")
        if step == 3 and fault == "monitored":
            time.sleep(600) if last else dist.monitored_barrier(timeout=datetime.timedelta(seconds=2))
        if step == 3 and fault == "all":
            print([1, 2][step])
        if step == 3 and fault == "sizes":
            dist.all_reduce(torch.ones(4000 if last else 4))
        if step == 3 and fault == "wrapped" and not last:
            try:
                dist.barrier()
            except RuntimeError as error:
                raise ValueError("the evaluation failed") from error
        if step == 3 and last:
            fail("key" if fault == "wrapped" else fault, model)
        model(torch.ones(2, 4)).sum().backward()
        print(f"step {step} loss {1 / (step + 1):.3f}", flush=True)


def spawned(rank, fault):
    os.environ.update(RANK=str(rank), WORLD_SIZE="2")
    train(fault)


if __name__ == "__main__":
    if "--spawn" in sys.argv:
        torch.multiprocessing.spawn(spawned, args=(sys.argv[-1],), nprocs=2)
    else:
        train(sys.argv[-1])
