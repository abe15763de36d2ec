#!/usr/bin/env bash
# Runs a command with a real one-machine Slurm, which lives on the loopback of a network namespace
# of its own and ends with the command. Needs root, and Debian's slurmctld, slurmd, slurm-client,
# munge and iproute2.
#
#     scripts/local-slurm.sh tuner match gnu1987 pst --games 200 --nodes 1000 --slurm
set -euo pipefail

if [ $# = 0 ]; then
    echo "usage: $0 COMMAND [ARGUMENT...]" >&2
    exit 2
fi
if [ -z "${LOCAL_SLURM_IS_INSIDE:-}" ]; then
    LOCAL_SLURM_IS_INSIDE=1 exec unshare --net bash "$0" "$@"
fi
unset LOCAL_SLURM_IS_INSIDE

ip link set lo up
# Without a second address, the resolver takes the machine for offline and finds no name.
ip address add 127.0.0.2/8 dev lo

home=$(mktemp -d)
daemons=()
stop() {
    scancel --me 2>/dev/null || true
    for _ in $(seq 50); do
        [ -n "$(timeout 2 squeue --noheader 2>/dev/null)" ] || break
        sleep 0.2
    done
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$home"
}
trap stop EXIT

chmod 755 "$home"
mkdir "$home/state" "$home/spool"
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=main Nodes=localhost Default=YES State=UP
CONF

await() {
    for _ in $(seq 150); do
        "$@" && return
        sleep 0.2
    done
    echo "Slurm did not start:" >&2
    tail "$home"/*.log >&2
    exit 1
}
is_idle() { [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }

(umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
    --pid-file="$home/munged.pid" --seed-file="$home/munge.seed" >"$home/munged.log" 2>&1 &
daemons+=($!)
await test -S "$home/munge.socket"
slurmctld -D -c >"$home/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -c -N localhost >"$home/slurmd.log" 2>&1 &
daemons+=($!)
await is_idle

"$@"
