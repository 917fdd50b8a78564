#!/usr/bin/env bash
# Regenerates src/test/resources/progress-logs from the real libraries.
#
# Usage: capture.sh TORCH_PYTHON KERAS_PYTHON [NAME_PREFIX]
#   TORCH_PYTHON has pytorch, tqdm, transformers, accelerate, datasets, lightning and rich.
#   KERAS_PYTHON has keras and tensorflow.
set -euo pipefail

torch_python=${1:?give a Python that has PyTorch}
keras_python=${2:?give a Python that has Keras}
prefix=${3:-}
here=$(cd "$(dirname "$0")" && pwd)
logs=$here/../resources/progress-logs
export PYTHONWARNINGS=ignore PYTHONDONTWRITEBYTECODE=1 HF_HUB_OFFLINE=1 TF_CPP_MIN_LOG_LEVEL=3
unset TQDM_POSITION PYTHONUNBUFFERED TTY_COMPATIBLE FORCE_COLOR

# Runs a command with both of its streams in one pipe, and drops the lines that name a library's file.
record() {
  local name=$1
  shift
  "$@" 2>&1 | "$torch_python" "$here/stamp.py" | sed '/site-packages/d' >"$logs/$name.log"
}

# Records a program with the variables that the operator sets, and without them.
capture() {
  local name=$1 python=$2 program=$3
  shift 3
  [[ $name == "$prefix"* ]] || return 0
  record "$name" env TQDM_POSITION=-1 PYTHONUNBUFFERED=1 "$python" "$here/$program" "$@"
  record "$name.default" "$python" "$here/$program" "$@"
}

for loop in plain no_total scaled epochs nested nested_undescribed with_lines; do
  capture "tqdm-${loop//_/-}" "$torch_python" tqdm_bars.py "$loop"
done
capture keras-verbose-1 "$keras_python" keras_fit.py 1
capture keras-verbose-2 "$keras_python" keras_fit.py 2
capture hugging-face "$torch_python" hugging_face.py
capture hugging-face-no-bar "$torch_python" hugging_face.py no_bar
capture lightning-tqdm "$torch_python" lightning_fit.py tqdm
capture lightning-rich "$torch_python" lightning_fit.py rich

# Rich draws its bar only at the end of the run, unless it is told that it writes to a terminal.
TTY_COMPATIBLE=1 TERM=xterm capture lightning-rich-terminal "$torch_python" lightning_fit.py rich
