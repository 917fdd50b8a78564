"""Fails without a framework, in the way that argv names."""
import argparse
import asyncio
import concurrent.futures
import ctypes
import faulthandler
import json
import logging
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading


class ConfigProblem(Exception):
    pass


def divide(by):
    return 1 / by


def recurse(depth):
    return recurse(depth + 1)


def steps(count):
    for step in range(count):
        print(f"step {step} loss 0.5", flush=True)


async def fetch():
    raise LookupError("no such shard")


async def fetch_all():
    async with asyncio.TaskGroup() as group:
        group.create_task(fetch())


fault = sys.argv[1]
steps(2)
if fault == "import":
    import flash_attn
elif fault == "syntax":
    import unclosed
elif fault == "arguments":
    argparse.ArgumentParser().parse_args()
elif fault == "json":
    json.loads("{")
elif fault == "chained":
    try:
        print({}["lr"])
    except KeyError as error:
        raise ConfigProblem("no learning rate\nSet one in the config.") from error
elif fault == "group":
    asyncio.run(fetch_all())
elif fault == "thread":
    thread = threading.Thread(target=divide, args=(0,))
    thread.start()
    thread.join()
    sys.exit(1)
elif fault == "pool":
    with multiprocessing.get_context("fork").Pool(1) as pool:
        pool.map(divide, [0])
elif fault == "futures":
    with concurrent.futures.ProcessPoolExecutor(1) as pool:
        pool.submit(divide, 0).result()
elif fault == "recursion":
    recurse(0)
elif fault == "memory":
    bytearray(2**60)
elif fault == "bad-alloc":
    ctypes.CDLL("libstdc++.so.6")._Znwm(ctypes.c_size_t(2**60))
elif fault == "faulthandler":
    faulthandler.enable()
    ctypes.string_at(0)
elif fault == "database":
    socket.create_connection(("127.0.0.1", 5432))
elif fault == "disk":
    with open("/dev/full", "wb", buffering=0) as checkpoint:
        checkpoint.write(b"weights")
elif fault == "subprocess":
    subprocess.run(["false"], check=True)
elif fault in ("caught-killed", "caught-failed"):
    try:
        divide(0)
    except ZeroDivisionError:
        logging.exception("skipping a batch")
    steps(4)
    os.kill(os.getpid(), signal.SIGKILL) if fault == "caught-killed" else int("ten")
elif fault == "tqdm":
    import tqdm

    bar = tqdm.tqdm(total=10)
    divide(0)
elif fault == "rich":
    import rich.traceback

    rich.traceback.install()
    json.loads("{")
