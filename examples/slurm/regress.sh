#!/usr/bin/env bash
# Runs a regression as a Slurm job array, and merges its shards in a last job.
#
# usage: regress.sh SHARDS FOLDER SIMULATOR PATH... [options of regress]
#
# All nodes must see FOLDER, the simulator and the scenarios under the same names. sbatch takes its
# options from the environment, as in SBATCH_PARTITION=short. This waits, and exits as `merge` does,
# or with 2 if nothing was merged. Ctrl-C cancels the shards.
set -euo pipefail

if (($# < 4)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  sed -n 's/^# usage/usage/p' "$0" >&2
  exit 2
fi
shards=$1 folder=$2 simulator=$3
shift 3
mkdir -p -- "$folder" || exit 2
# An earlier run's file must not stand in for a job that is lost.
rm -f -- "$folder"/shard-*.{json,log} "$folder"/{merge.log,results.json,junit.xml,report.html}
logs=${folder//%/%%}

array=$(
  sbatch --parsable --array="1-$shards" --job-name=ubft-regress --output="$logs/shard-%a.log" \
    /dev/stdin "$simulator" "$folder" "$shards" "$@" <<'END'
#!/usr/bin/env bash
exec "$1" regress "${@:4}" --shard "$SLURM_ARRAY_TASK_ID/$3" --jobs "${SLURM_CPUS_ON_NODE:-1}" \
  --json "$2/shard-$SLURM_ARRAY_TASK_ID.json" --out "$2/bundles"
END
) || exit 2
array=${array%%;*}
# Shards must not hold the cluster once nobody waits for them.
trap 'scancel "$array"; exit 2' INT TERM

# After any ending, since a shard with a failed run has exit code 1. In the background, since bash
# puts off a trap until a foreground command ends.
sbatch --quiet --wait --dependency="afterany:$array" --job-name=ubft-merge \
  --output="$logs/merge.log" /dev/stdin "$simulator" "$folder" <<'END' &
#!/usr/bin/env bash
exec "$1" merge "$2"/shard-*.json --json "$2/results.json" --junit "$2/junit.xml" \
  --html "$2/report.html"
END
code=0
wait $! || code=$?

if [[ -f $folder/merge.log ]]; then cat -- "$folder/merge.log"; fi
# sbatch --wait exits with 0 when its job is cancelled before it starts.
if [[ ! -f $folder/results.json ]]; then
  echo "error: nothing was merged; see the logs in $folder" >&2
  exit 2
fi
exit "$code"
