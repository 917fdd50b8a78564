#!/usr/bin/env python3
"""Makes real programs fail, and stores their logs in src/test/resources/failure-logs.

    regenerate.py --pytorch DIR --tensorflow DIR --jax DIR --xgboost DIR \\
        --mpi DIR [PATTERN...]

Each DIR is a conda environment. The one for MPI holds openmpi, mpi4py, rich and tqdm. A failure
is skipped if its environment is not given, or if its name matches none of the glob patterns.

Each failure runs in a network namespace that has only loopback, so this needs root. The script
prints each pod's exit code. It does not write index.txt, which says what the logs should give:
races can change a log, so compare the two afterwards.
"""
import argparse
import fnmatch
import json
import os
import pathlib
import shlex
import shutil
import signal
import subprocess
import tempfile
import time

HERE = pathlib.Path(__file__).resolve().parent
LOGS = HERE.parent / "resources" / "failure-logs"
ENVIRONMENTS = ["pytorch", "tensorflow", "jax", "xgboost", "mpi"]
ISOLATE = ["unshare", "-nu", "sh", "-c", "ip link set lo up; hostname localhost; echo; exec cat"]
MAX_LINES, FIRST_EXIT_SECONDS, GRACE_SECONDS = 300, 60, 15
NODES = "torchrun --nnodes 2 --node-rank $RANK --master-addr 127.0.0.1 --master-port 29500"
LOCAL = "torchrun --nproc-per-node 2 --master-addr 127.0.0.1"
MPIRUN = "mpirun --allow-run-as-root --oversubscribe -n 2"
ELASTIC = "torchrun --nnodes 2 --rdzv-backend c10d --rdzv-endpoint 127.0.0.1:29500"


def each(name, environment, pods, command, faults):
    """One failure for each fault, which becomes the command's last argument."""
    return [(f"{name}-{f}", environment, pods, f"{command} {f}") for f in faults.split()]


FAILURES = [
    *each("torchrun", "pytorch", 2, f"{NODES} train.py", "key segfault kill hang exit upload"),
    *each("torchrun-local", "pytorch", 1, f"{LOCAL} train.py", "assert all loader"),
    *each("torchrun-tee", "pytorch", 1, f"{LOCAL} --tee 3 train.py", "shape"),
    *each("torchrun-c10d", "pytorch", 1, f"{ELASTIC} --rdzv-conf join_timeout=3 train.py",
          "absent"),
    *each("torchrun-script", "pytorch", 1, LOCAL, "missing.py"),
    *each("spawn", "pytorch", 1, "python train.py --spawn", "key segfault"),
    *each("torch", "pytorch", 2, "python train.py",
          "memory loader-killed checkpoint cuda wrapped monitored sizes"),
    *each("torch-master", "pytorch", 1, "env WORLD_SIZE=2 python train.py", "absent"),
    *each("torch-worker", "pytorch", 1, "env WORLD_SIZE=2 RANK=1 python train.py", "absent"),
    *each("xgboost", "xgboost", 2, "python trees.py", "value kill"),
    *each("xgboost", "xgboost", 1, "python trees.py", "labels model no-tracker"),
    *each("jax", "jax", 2, "python jax_train.py", "value kill coordinator"),
    *each("jax", "jax", 1, "python jax_train.py", "tracer shape memory nan absent"),
    *each("tf", "tensorflow", 2, "python tf_train.py", "value kill"),
    *each("tf", "tensorflow", 3, "python tf_train.py", "ps"),
    *each("tf", "tensorflow", 1, "python tf_train.py", "graph tracing memory records keras check"),
    *each("python", "pytorch", 1, "python plain.py",
          "import syntax arguments json chained group thread pool futures recursion memory"
          " bad-alloc faulthandler database disk subprocess caught-killed caught-failed"),
    *each("python", "mpi", 1, "python plain.py", "tqdm rich"),
    *each("python-script", "pytorch", 1, "python", "unclosed.py"),
    *each("python-command", "pytorch", 1, "python -c", "undefined"),
    *each("mpirun", "mpi", 1, f"{MPIRUN} python -m mpi4py mpi_train.py", "segfault kill rank"),
    *each("mpirun-tagged", "mpi", 1, f"{MPIRUN} --tag-output python -m mpi4py mpi_train.py", "key"),
    *each("mpirun-all", "mpi", 1, f"{MPIRUN} python plain.py", "json chained"),
    *each("ranks-untagged", "pytorch", 1, f"{LOCAL} plain.py", "import arguments"),
    *each("ranks-local", "pytorch", 1, f"{LOCAL} train.py", "exit kill"),
    *each("ranks-elastic", "pytorch", 2, f"{ELASTIC} --rdzv-conf is_host=$HOST train.py", "key"),
    *each("ranks-store", "pytorch", 2, "python store.py", "master port rpc"),
    *each("graph", "tensorflow", 2, "python tf_graphs.py", "chief generator"),
    *each("graph", "tensorflow", 1, "python tf_graphs.py", "labels"),
]


def tf_config(pods, rank):
    addresses = [f"127.0.0.1:{29500 + i}" for i in range(pods)]
    if pods == 3:
        kinds = ["chief", "ps", "worker"]
        cluster = {kind: [address] for kind, address in zip(kinds, addresses)}
        return {"cluster": cluster, "task": {"type": kinds[rank], "index": 0}}
    return {"cluster": {"worker": addresses}, "task": {"type": "worker", "index": rank}}


def start(namespace, prefix, work, pods, rank, command):
    variables = {
        "PATH": f"{prefix}/bin:/usr/bin:/bin", "HOME": work, "LANG": "C.UTF-8",
        "PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1", "OMP_NUM_THREADS": "1",
        "RANK": str(rank), "WORLD_SIZE": str(pods), "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": "29500", "GLOO_SOCKET_IFNAME": "lo", "JAX_PLATFORMS": "cpu",
        "GRPC_FAIL_FAST": "use_caller", "TF_CONFIG": json.dumps(tf_config(pods, rank)),
    }
    words = shlex.split(command.replace("$RANK", str(rank)).replace("$HOST", str(rank == 0)))
    with open(f"{work}/{rank}.log", "ab") as log:
        return subprocess.Popen(
            ["nsenter", "-t", str(namespace.pid), "-n", "-u", *words], cwd=work, env=variables,
            stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)


def wait_until(done, seconds):
    deadline = time.monotonic() + seconds
    while not done() and time.monotonic() < deadline:
        time.sleep(0.1)


def finish(processes):
    """Ends the pods that outlive the first failure, as the operator and the kubelet would."""
    wait_until(lambda: any(p.poll() is not None for p in processes), FIRST_EXIT_SECONDS)
    for seconds, sent in ((GRACE_SECONDS, signal.SIGTERM), (3, signal.SIGKILL)):
        wait_until(lambda: all(p.poll() is not None for p in processes), seconds)
        for process in processes:
            if process.poll() is None:
                os.killpg(process.pid, sent)
    return [128 - p.returncode if p.wait() < 0 else p.returncode for p in processes]


def run(name, prefix, pods, command):
    namespace = subprocess.Popen(ISOLATE, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with namespace, tempfile.TemporaryDirectory() as work:
        if not namespace.stdout.readline():
            raise SystemExit("cannot make a network namespace")
        shutil.copytree(HERE / "programs", work, dirs_exist_ok=True)
        codes = finish([start(namespace, prefix, work, pods, r, command) for r in range(pods)])
        for rank, code in enumerate(codes):
            log = pathlib.Path(work, f"{rank}.log").read_bytes().decode(errors="replace")
            log = log.replace(str(prefix), "/opt/conda").replace(work, "/workspace")
            (LOGS / f"{name}.{rank}.log").write_text("\n".join(log.split("\n")[-MAX_LINES:]))
            print(name, rank, code, flush=True)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    for environment in ENVIRONMENTS:
        parser.add_argument(f"--{environment}", type=lambda path: pathlib.Path(path).resolve())
    parser.add_argument("patterns", nargs="*", default=["*"])
    arguments = parser.parse_args()
    LOGS.mkdir(exist_ok=True)
    for name, environment, pods, command in FAILURES:
        name, prefix = name.removesuffix(".py"), getattr(arguments, environment)
        if prefix and any(fnmatch.fnmatch(name, pattern) for pattern in arguments.patterns):
            run(name, prefix, pods, command)


if __name__ == "__main__":
    main()
