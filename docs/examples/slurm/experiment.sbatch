#!/bin/sh
#SBATCH --job-name=boollearn
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#
# One shard of an experiment, or its report; submit.sh queues both. Set your cluster's limits above.
# A shard that is killed or runs out of time keeps its finished trials.
set -eu
# All that it needs is in its arguments, since a cluster may pass no environment on to a job.
step=$1 boollearn=$2 directory=$3
case $step in
shard)
    # The number of shards is an argument because SLURM_ARRAY_TASK_COUNT is 1 when one is resubmitted.
    exec "$boollearn" experiment "$4" --out "$directory" --shard "$SLURM_ARRAY_TASK_ID/$5" \
        --threads "${SLURM_CPUS_PER_TASK:-1}"
    ;;
report) exec "$boollearn" report "$directory" ;;
esac
