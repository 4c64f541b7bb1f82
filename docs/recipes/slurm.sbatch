#!/bin/sh
#SBATCH --job-name=hopdenoise
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#
# One shard of a folder, as a task of a Slurm job array:
#
#   sbatch --array=0-7 slurm.sbatch scans clean parts 8
#
# The number of shards is an argument, not the size of the array, so that
# --array=3,5 repeats just those two. Every node must see the three folders.
set -eu
in=$1 out=$2 reports=$3 shards=$4

# An earlier run's report must not stand in for this task if it fails.
report=$reports/$SLURM_ARRAY_TASK_ID.json
rm -f "$report"

exec hopdenoise denoise "$in" "$out" --resume \
	--shard "$SLURM_ARRAY_TASK_ID/$shards" \
	--jobs "$SLURM_CPUS_PER_TASK" \
	--report "$report"
