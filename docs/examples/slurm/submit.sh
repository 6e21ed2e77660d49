#!/bin/sh
# Submits a spec to Slurm as an array of shards, and then a job that writes the report.
#
#     sh submit.sh SPEC DIR SHARDS [WHICH]
#
# WHICH, such as 2 or 2,5-7, resubmits only those shards. BOOLLEARN names the program, if it is not
# boollearn on PATH. Slurm's own variables, such as SBATCH_PARTITION, apply to both jobs.
set -eu
case ${3-} in
'' | *[!0-9]* | 0*) echo "usage: $0 SPEC DIR SHARDS [WHICH]" >&2 && exit 2 ;;
esac
spec=$1 directory=$2 shards=$3 which=${4:-0-$(($3 - 1))}
job=$(dirname "$0")/experiment.sbatch
boollearn=$(command -v "${BOOLLEARN:-boollearn}") ||
    { echo "$0: cannot find ${BOOLLEARN:-boollearn}" >&2 && exit 2; }

# The indices of an array stop below the cluster's MaxArraySize.
most=$(scontrol show config 2>/dev/null | sed -n 's/^MaxArraySize *= *//p')
if [ "$shards" -gt "${most:-$shards}" ]; then
    echo "$0: this cluster's MaxArraySize allows at most $most shards" >&2 && exit 2
fi

# A faulty spec should not wait in the queue to say so.
"$boollearn" experiment "$spec" --dry-run >/dev/null
mkdir -p "$directory/logs"

array=$(sbatch --parsable --array="$which" --output="$directory/logs/shard-%a.%A.log" \
    "$job" shard "$boollearn" "$directory" "$spec" "$shards")
# afterany, so that the report also runs when a shard has died, and names it.
report=$(sbatch --parsable --dependency="afterany:${array%%;*}" \
    --output="$directory/logs/report.%j.log" "$job" report "$boollearn" "$directory")
echo "shards: job ${array%%;*}"
echo "report: job ${report%%;*}"
