#!/bin/sh
# Slurm's commands, by the name that this is called by. The tasks run here, in a hidden partition.
# $CLUSTER is a folder for its state, and $FAULT is what goes wrong.
command=$(basename "$0")
echo "$command $*" >>"$CLUSTER/calls"
is_first() { mkdir "$CLUSTER/$1" 2>/dev/null; }
fail() { echo "$command: error: $1" >&2 && exit 1; }

run_task() {
    if [ "$FAULT" = late_files ]; then
        # The task has left the queue before its files can be seen.
        rm "$CLUSTER/alive/$1" && sleep 3
    elif [ "$FAULT" = busy ] && is_first lost_task; then
        echo 'error: the node failed' >"task-$1.log" && rm "$CLUSTER/alive/$1" && return
    else
        sleep "${WAIT:-2}"
    fi
    SLURM_ARRAY_TASK_ID=$1 SLURM_JOB_ID=1 sh task.sh
    rm -f "$CLUSTER/alive/$1"
}

case $command in
sbatch)
    [ "$FAULT" != small_arrays ] || fail 'Invalid job array specification'
    if [ "$FAULT" = busy ] && ! is_first submission && is_first refusal; then
        fail 'Socket timed out on send/recv operation'
    fi
    until [ "$1" = --array ]; do shift; done
    for task in $(seq "${2%-*}" "${2#*-}"); do
        touch "$CLUSTER/alive/$task"
        (exec >/dev/null 2>&1 && run_task "$task") &
    done
    ;;
scancel) [ "$FAULT" != standby ] || fail 'Socket timed out on send/recv operation' ;;
squeue)
    if [ "$FAULT" = standby ] && ! is_first question && is_first refusal; then
        touch "$CLUSTER/alive/9"
        fail 'Slurm backup controller in standby mode'
    fi
    case "$FAULT $SQUEUE_STATES $*" in
    *' PENDING '*) ;;
    'other_cluster '*--clusters=far*--all*) echo 'CLUSTER: far' && ls "$CLUSTER/alive" ;;
    'other_cluster '*) ;;
    *--all*) ls "$CLUSTER/alive" ;;
    esac
    ;;
scontrol) echo 'MaxArraySize            = 2' ;;
esac
