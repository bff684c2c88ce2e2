#!/usr/bin/env bash
# Tries examples/slurm/regress.sh on a throw-away Slurm of one node. Run it by hand.
#
# usage: slurm.sh SIMULATOR
set -euo pipefail

if (($# != 1)) || [[ ! -f $1 || ! -x $1 ]]; then
  sed -n 's/^# usage/usage/p' "$0" >&2
  exit 2
fi
simulator=$(realpath -- "$1")
root=$(realpath -- "$(dirname -- "$0")/..")

PATH=$PATH:/usr/sbin
if ! hash munged mungekey slurmctld slurmd sbatch jq 2>/dev/null; then
  echo "needs Debian's packages: slurmctld slurmd slurm-client munge jq" >&2
  exit 3
fi
# Slurm listens either on every address or on that of the host's name.
address=$(getent ahostsv4 "$HOSTNAME" | awk 'NR == 1 { print $1 }') || true
if [[ $address != 127.* ]]; then
  echo "needs $HOSTNAME to resolve to a loopback address, to keep Slurm off the network" >&2
  exit 3
fi

# Settings meant for a real cluster must not reach this one.
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SCANCEL_@}" "${!SQUEUE_@}" "${!SINFO_@}"
work=$(mktemp -d)
export SLURM_CONF=$work/slurm.conf
daemons=()

await() {
  for _ in {1..100}; do
    if "$@"; then return; fi
    sleep 0.2
  done
  return 1
}
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader 2>/dev/null) ]]; }

stop() {
  # Jobs would outlive slurmd.
  if ((${#daemons[@]} == 3)) && scancel --user="$UID"; then await queue_is_empty || true; fi
  for pid in "${daemons[@]}"; do
    kill "$pid" 2>/dev/null || true
    wait "$pid" || true
  done
  rm -rf -- "$work"
}
trap stop EXIT

fail() {
  echo "FAIL: $1" >&2
  tail -n 20 -- "$work"/*.log >&2
  exit 1
}

cd "$work"
mkdir state spool
port=$((20000 + RANDOM % 10000))
cat >slurm.conf <<END
ClusterName=ubft
SlurmctldHost=${HOSTNAME%%.*}($address)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeAddr=$address CPUs=2
PartitionName=all Nodes=node Default=YES
END

mungekey --keyfile="$work/munge.key"
# --force, since munged wants a socket that every user can reach, and this folder is private.
munged --foreground --force --socket="$work/munge.socket" --key-file="$work/munge.key" \
  --pid-file="$work/munged.pid" --seed-file="$work/munged.seed" &>munged.log &
daemons=($!)
await test -S munge.socket || fail "munged did not start"
slurmctld -D &>slurmctld.log &
daemons=($! "${daemons[@]}")
slurmd -D -N node &>slurmd.log &
daemons=($! "${daemons[@]}")
await node_is_idle || fail "Slurm did not start"
sinfo --version

# usage: regress EXPECTED_CODE FOLDER SIMULATOR PATH... [options of regress]
regress() {
  local code=0
  timeout --foreground 300 "$root/examples/slurm/regress.sh" 3 "${@:2}" &>regress.log || code=$?
  ((code == $1)) || fail "$2: exit code $code, not $1"
}
comparable() { jq 'del(.bundles, (.. | objects | .wall_s))' "$1"; }

runs=("$root"/tests/scenarios/{three_rounds,torn_writes}.toml --seeds 2)
"$simulator" regress "${runs[@]}" --jobs 1 --json whole.json &>whole.log || fail "unsharded run"
comparable whole.json >expected.json

for folder in results "two words, 100%a"; do
  regress 0 "$folder" "$simulator" "${runs[@]}"
  comparable "$folder/results.json" | diff expected.json - || fail "$folder: results differ"
  for file in shard-{1,2,3}.log junit.xml report.html; do
    [[ -s $folder/$file ]] || fail "$folder: no $file"
  done
  echo "ok: three shards in '$folder' equal one run"
done

cat >wrong.toml <<'END'
replicas = 3
load = [{ replica = 0, count = 3 }]
expect = { decisions = 4 }
END
regress 1 failing "$simulator" wrong.toml --seeds 3
jq -e '.failed == 3 and .bundles != []' failing/results.json >/dev/null || fail "wrong results"
compgen -G 'failing/bundles/*/*' >/dev/null || fail "no bundles"
echo "ok: a failing scenario gives exit code 1 and bundles"

cat >dying <<END
#!/usr/bin/env bash
if [[ \${SLURM_ARRAY_TASK_ID-} == 2 ]]; then kill -KILL \$\$; fi
exec ${simulator@Q} "\$@"
END
chmod +x dying
# In a used folder, where the earlier run's second shard must not be taken for this one's.
regress 2 results ./dying "${runs[@]}"
grep -q 'missing 1 of 3 shards: 2$' regress.log || fail "the lost shard is not named"
[[ ! -e results/results.json ]] || fail "the earlier run's results remain"
echo "ok: a lost shard gives exit code 2 and is named"

# A partition that is down keeps the jobs waiting.
scontrol update PartitionName=all State=DOWN
merge_is_queued() { [[ -n $(squeue --noheader --name=ubft-merge) ]]; }
{ await merge_is_queued && scancel --user="$UID"; } &
regress 2 failing "$simulator" "${runs[@]}"
if grep -q FAIL regress.log; then fail "the earlier run's verdict is shown"; fi
echo "ok: jobs cancelled before they start give exit code 2"
