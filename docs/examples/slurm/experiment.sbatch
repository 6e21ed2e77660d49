#!/bin/sh
#SBATCH --job-name=boollearn
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#
# One shard of an experiment, or its report; submit.sh queues both. Set your cluster's limits above.
# A shard that is killed or runs out of time keeps its finished trials.
set -eu
case $1 in
shard)
    # The number of shards is an argument because SLURM_ARRAY_TASK_COUNT is 1 when one is resubmitted.
    exec "$BOOLLEARN" experiment "$3" --out "$2" --shard "$SLURM_ARRAY_TASK_ID/$4" \
        --threads "${SLURM_CPUS_PER_TASK:-1}"
    ;;
report) exec "$BOOLLEARN" report "$2" ;;
esac
