#!/usr/bin/env bash
# Runs a regression as a Slurm job array, and merges its shards in a last job.
#
# usage: regress.sh SHARDS FOLDER SIMULATOR PATH... [options of regress]
#
# All nodes must see FOLDER, the simulator and the scenarios under the same names. sbatch takes its
# options from the environment, as in SBATCH_PARTITION=short. This waits, and exits as `merge` does.
set -euo pipefail

if (($# < 4)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  sed -n 's/^# usage/usage/p' "$0" >&2
  exit 2
fi
shards=$1 folder=$2 simulator=$3
shift 3
mkdir -p -- "$folder"
# An earlier run's file must not stand in for a shard that is lost.
rm -f -- "$folder"/shard-*.json "$folder"/{results.json,junit.xml,report.html}

array=$(
  sbatch --parsable --array="1-$shards" --job-name=ubft-regress --output="${folder//%/%%}/shard-%a.log" \
    /dev/stdin "$simulator" "$folder" "$shards" "$@" <<'END'
#!/usr/bin/env bash
exec "$1" regress "${@:4}" --shard "$SLURM_ARRAY_TASK_ID/$3" --jobs "${SLURM_CPUS_ON_NODE:-1}" \
  --json "$2/shard-$SLURM_ARRAY_TASK_ID.json" --out "$2/bundles"
END
)

# After any ending, since a shard with a failed run has exit code 1.
code=0
sbatch --quiet --wait --dependency="afterany:${array%%;*}" --job-name=ubft-merge \
  --output="${folder//%/%%}/merge.log" /dev/stdin "$simulator" "$folder" <<'END' || code=$?
#!/usr/bin/env bash
exec "$1" merge "$2"/shard-*.json --json "$2/results.json" --junit "$2/junit.xml" --html "$2/report.html"
END
cat -- "$folder/merge.log"
exit "$code"
