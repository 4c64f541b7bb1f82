#!/bin/sh
# Cleans a folder on several machines with GNU parallel, and merges the reports:
#
#   sh parallel.sh scans clean parts 8 node1,node2
#
# Every machine needs hopdenoise on its PATH, a login over ssh without a
# password, and the current folder at the same path. The host ":" is this machine.
set -eu
in=$1 out=$2 reports=$3 shards=$4 hosts=${5:-:}

# An earlier run's report must not stand in for a shard that fails this time.
for shard in $(seq 0 $((shards - 1))); do
	rm -f "$reports/$shard.json"
done

# One shard at a time on each machine, since a shard uses all its cores. A shard
# that fails does not stop the rest, and merge then says what is wrong.
failed=0
seq 0 $((shards - 1)) |
	parallel --quote --jobs 1 --sshlogin "$hosts" --workdir "$PWD" \
		hopdenoise denoise "$in" "$out" --resume --quiet \
		--shard "{}/$shards" --report "$reports/{}.json" || failed=1

hopdenoise merge "$reports/report.html" "$reports"/*.json --overwrite
exit $failed
