#!/bin/sh
# Runs a container's program when the operator says so, and stops it when the operator says so.
#
#   wrapper.sh COMMAND_FILE MARKER_PREFIX PROGRAM [ARGUMENT...]
#
# The file holds "ACTION ATTEMPT RUN GRACE", where RUN is a restart count of this container. A command
# is obeyed only by the run that it names, so a file that is out of date can only cause a delay.
#
# Every name has a prefix, because the shell would overwrite a variable of the program's otherwise.
coxswain_file=$1
coxswain_markers=$2
coxswain_run=0
coxswain_pid=
shift 2

# A container is not told its restart count, so each run leaves a marker for the next to count.
coxswain_claim_run() {
  while [ -e "$coxswain_markers.$coxswain_run" ]; do
    coxswain_run=$((coxswain_run + 1))
  done
  true >"$coxswain_markers.$coxswain_run" || exit 251
}

coxswain_is_told() {
  read -r coxswain_action coxswain_attempt coxswain_named coxswain_grace 2>/dev/null <"$coxswain_file"
  [ "$coxswain_action $coxswain_named" = "$1 $coxswain_run" ]
}

coxswain_must_stop() {
  coxswain_is_told stop || [ "${coxswain_named:-0}" -gt "$coxswain_run" ]
}

# shellcheck disable=SC2329 # The traps below call it.
coxswain_forward() {
  [ -n "${coxswain_pid:-$!}" ] || exit 143
  coxswain_signalled=yes
  kill -s "$1" "${coxswain_pid:-$!}"
}

for coxswain_signal in HUP INT QUIT TERM USR1 USR2 ALRM; do
  # shellcheck disable=SC2064 # The signal's name is meant to be expanded now.
  trap "coxswain_forward $coxswain_signal" "$coxswain_signal"
done

coxswain_claim_run
command -v "$1" >/dev/null || exit 251
command -p sleep 0.01 || exit 251
if [ "$coxswain_run" -gt 0 ]; then
  echo "coxswain: restarted in place ($coxswain_run). For the earlier output, use kubectl logs --previous or coxswain status" >&2
fi

until coxswain_is_told start; do
  if [ "${coxswain_named:-0}" -gt "$coxswain_run" ]; then
    # An earlier run was killed before it could leave its marker.
    coxswain_claim_run
  elif coxswain_is_told stop; then
    exit 250
  else
    command -p sleep 0.05
  fi
done
export COXSWAIN_ATTEMPT="$coxswain_attempt"

# A shell gives a background job no standard input, and has it ignore SIGINT and SIGQUIT. Only some
# shells can undo the latter with trap, and only GNU's env has the option that does it for the rest.
if env --default-signal=INT,QUIT true 2>/dev/null; then
  set -- env --default-signal=INT,QUIT /bin/sh -c 'exec "$@"' sh "$@"
fi
{
  (
    trap - INT QUIT
    exec "$@" 9<&-
  ) <&9 &
} 9<&0
coxswain_pid=$!
# The shell's own reports of jobs that were killed do not belong in the program's log.
exec 2>/dev/null

(
  # A program may signal its whole process group, which includes this process.
  trap '' HUP TERM USR1 USR2 ALRM
  until coxswain_must_stop; do
    command -p sleep 0.1
  done
  kill -s TERM "$coxswain_pid"
  command -p sleep "$coxswain_grace"
  kill -s KILL "$coxswain_pid"
) >/dev/null &
coxswain_watcher=$!

# A signal that is forwarded also interrupts the wait.
while
  coxswain_signalled=
  wait "$coxswain_pid"
  coxswain_code=$?
  [ -n "$coxswain_signalled" ] && [ "$coxswain_code" -gt 128 ]
do :; done
kill -s KILL "$coxswain_watcher"

# A program may answer SIGTERM with exit code 0, after which the kubelet would not restart it.
if coxswain_must_stop; then
  exit 250
fi
exit "$coxswain_code"
