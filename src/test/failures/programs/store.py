"""Rank 0 fails, in the way that argv names, while rank 1 waits for its store or its answer."""
import datetime
import os
import socket
import sys
import time

import torch.distributed as dist
from torch.distributed import rpc

fault, rank = sys.argv[1], int(os.environ["RANK"])
if fault == "rpc":
    rpc.init_rpc(f"worker{rank}", rank=rank, world_size=2)
    time.sleep(9) if rank == 0 else rpc.rpc_sync("worker0", os._exit, (3,))
if fault == "port" and rank == 0:
    taken = socket.create_server(("", 29500), family=socket.AF_INET6, dualstack_ipv6=True)
store = dist.TCPStore("127.0.0.1", 29500, 2, rank == 0, datetime.timedelta(seconds=4))
if rank == 0:
    time.sleep(1)
    raise NotImplementedError
store.get("vocabulary")
