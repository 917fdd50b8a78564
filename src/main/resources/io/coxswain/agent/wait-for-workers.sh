#!/bin/sh
# Runs in an init container of an MPI launcher, with the launcher's image, and ends once mpirun can reach every worker.
#
#   wait-for-workers.sh DIRECTORY all|running LAUNCHER [PORT...]
#
# DIRECTORY has hostfile and discover_hosts.sh, which the kubelet keeps up to date. LAUNCHER is this pod's name in DNS,
# and COXSWAIN_POD_IP its address. The ports are tried besides the one that the image's ssh_config chooses.
directory=$1
scope=$2
launcher=$3
shift 3
ports=$*

# sshd may listen on a port that only mpirun's arguments name, so a running worker is given up on after this many tries.
patience=60

running_hosts() {
  sh "$directory/discover_hosts.sh"
}

wanted_hosts() {
  if [ "$scope" = running ]; then
    running_hosts
  else
    while IFS=' :' read -r name _; do echo "$name"; done <"$directory/hostfile"
  fi
}

is_among() {
  for name in $($2); do
    [ "$name" = "$1" ] && return 0
  done
  return 1
}

resolves() {
  ! command -v getent >/dev/null || getent hosts "$1" >/dev/null
}

# Ranks connect back to the launcher by name, and DNS may still have the address of the launcher before this one.
# Any error other than a failure to connect is left for mpirun to report.
answers() {
  for port in "" $ports; do
    reply=$(ssh -n -o BatchMode=yes -o ConnectTimeout=3 -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null \
      -o LogLevel=ERROR ${port:+-p "$port"} "$1" getent ahosts "$launcher" 2>&1)
    case $?:$reply in
      0:*"$COXSWAIN_POD_IP "*) return 0 ;;
      0:* | 2:*) return 1 ;;
      255:*"connect to host"* | 255:*"resolve hostname"* | 255:*"Connection "*) ;;
      # Under hostNetwork, the node's own sshd refuses the login on the default port.
      *) if [ -n "$port" ] || [ -z "$ports" ]; then return 0; fi ;;
    esac
  done
  return 1
}

await() {
  tries=0
  said=
  while is_among "$1" wanted_hosts; do
    if resolves "$1"; then
      answers "$1" && return
      is_among "$1" running_hosts && tries=$((tries + 1))
      if [ "$tries" -ge "$patience" ]; then
        echo "Going on, although $1 does not answer: $reply"
        return
      fi
      waiting="Waiting for $1 to answer over SSH"
    else
      waiting="Waiting for $1 to resolve"
    fi
    [ "$waiting" = "$said" ] || echo "$waiting"
    said=$waiting
    sleep 1
  done
}

# The first process of a container ignores SIGTERM unless it has a handler.
trap 'exit 143' TERM

count=0
for host in $(wanted_hosts); do
  [ "$host" = "$launcher" ] && continue
  await "$host" &
  count=$((count + 1))
  [ $((count % 32)) -eq 0 ] && wait
done
wait
echo "Workers are ready"
