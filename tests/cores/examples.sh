#!/usr/bin/env bash
# Builds and runs the examples as a user would, away from the checkout.
# usage: examples.sh installed|fetched SOURCE_DIR BUILD_DIR
set -euo pipefail
way=$1 source=$2 build=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export UBFT_YOSYS=${UBFT_YOSYS:-$source/.tools/bin/yosys}

# expect CODE TEXT COMMAND...
expect() {
  local code=0 output
  output=$("${@:3}" 2>&1) || code=$?
  [[ $code == "$1" && $output == *"$2"* ]] && return
  printf '%s\n\n%s gave %s; expected %s and "%s"\n' "$output" "${*:3}" "$code" "$1" "$2" >&2
  exit 1
}

make_project() {
  cmake -S "$1" -B "out/$1" -G Ninja "${@:2}"
  cmake --build "out/$1" --parallel "$(nproc)"
  ctest --test-dir "out/$1" --output-on-failure --no-tests=error
}

installed() {
  cpack --config "$build/CPackConfig.cmake" -B packages
  expect 0 ./usr/bin/ubft-sim dpkg-deb --contents packages/*.deb
  mkdir prefix
  tar -xf packages/*.tar.gz -C prefix --strip-components 1
  # Nothing that a user's build reads may lead back here.
  expect 1 "" grep -rlF --include '*.cmake' --include '*.hpp' -e "$source/" -e "$build/" prefix

  local scenarios=prefix/share/ubft-sim/scenarios example
  expect 0 PASS prefix/bin/ubft-sim run $scenarios/three_rounds.toml
  cp -r prefix/share/ubft-sim/examples/* .
  for example in fifo platform own-core own-stack accounts; do
    make_project $example -DCMAKE_PREFIX_PATH="$work/prefix"
  done

  local simulator=out/own-core/sequencer-sim digest
  expect 0 PASS $simulator run $scenarios/everyone_under_backpressure.toml
  expect 0 PASS $simulator run $scenarios/lossy_links.toml
  expect 77 SKIP $simulator run $scenarios/torn_writes.toml
  digest=$($simulator run --power-up zero | grep '^digest')
  expect 0 "$digest" $simulator run --engine systemc

  mv own-core/sequencer_qpn_rom.dat .
  expect 2 "sequencer_qpn_rom.dat is missing" $simulator run
  echo "not hex" >own-core/sequencer_qpn_rom.dat
  expect 2 "sequencer_qpn_rom.dat:" $simulator run
  mv sequencer_qpn_rom.dat own-core

  sed -i 's/remoteUpdate_TDATA = {192.d0, k, value/& ^ {29'"'"'d0, replica}/' own-core/sequencer_kernel.v
  cmake --build out/own-core --parallel "$(nproc)" --target sequencer-sim
  expect 1 consensus.agreement $simulator run
  expect 1 "failed: consensus.agreement" gate regress
  gate_catches_faults
  from_init
}

# From Verilog alone. Each failure names the line of core.toml that cannot be guessed.
from_init() {
  local simulator=fresh/build/sequencer-sim command
  command=$(prefix/bin/ubft-sim init prefix/share/ubft-sim/examples/own-core --out fresh | tail -n 1)
  expect 1 "[qpn] in core.toml" bash -c "$command"
  printf '[qpn]\nfrom_0 = [0, 18, 19]\nfrom_1 = [17, 0, 19]\nfrom_2 = [17, 18, 0]\n' >>fresh/core.toml
  expect 1 "first_k" bash -c "$command"
  sed -i 's/^# first_k/first_k/' fresh/core.toml
  expect 0 PASS bash -c "$command"
  expect 2 "no SystemC" $simulator run --engine systemc

  # Two sizes in one library, an ILA in lint and synthesis, and no curves without proposals.
  prefix/bin/ubft-sim init "$source/tests/init/by_hand.sv" --out sized
  sed -i 's/^replicas = .3./replicas = [3, 16]/' sized/core.toml
  printf '[synth]\nluts = 10\n' >>sized/gate.toml
  cmake -S sized -B sized/build -G Ninja
  expect 0 "Verilator, with 3, 16 replicas" cmake --build sized/build --target by_hand-sim-gate
}

gate() {
  cmake --build out/own-core --parallel "$(nproc)" --target "sequencer-sim-gate${1:+-$1}"
}

# plant OLD NEW: leaves the kernel with just this fault.
plant() {
  local kernel
  kernel=$(<prefix/share/ubft-sim/examples/own-core/sequencer_kernel.v)
  printf '%s\n' "${kernel/"$1"/"$2"}" >own-core/sequencer_kernel.v
}

gate_catches_faults() {
  plant "" ""
  expect 0 "cover points" gate
  scores_mutants
  # Polling less often breaks no rule.
  plant "LOOK: read" "LOOK: if (word[7:0] != 8'hff) word[7:0] <= word[7:0] + 8'd1; else read"
  expect 0 PASS gate regress
  expect 1 "for the worse" gate curves
  plant "k <= 32'd1;" "k <= 8'd1;"
  expect 1 "%Warning-WIDTH" gate lint

  local old="assign ap_idle = state == IDLE;" used="assign ap_idle = state == IDLE ^ extra;"
  plant "$old" "reg extra; always @* if (leads) extra = k[0]; $used"
  expect 1 "1 latches" synth_alone
  plant "$old" "wire extra; assign extra = leads ? k[0] : !extra; $used"
  expect 1 "loop" synth_alone
  plant "$old" "wire extra; assign extra = k[0] ^ k[1]; assign extra = k[2] & k[3]; $used"
  expect 1 "drivers" synth_alone
  plant "$old" "reg [7:0] sum; integer j; wire extra = sum[7]; $used
    always @* begin sum = k[7:0]; for (j = 0; j < 16; j = j + 1) sum = {sum[0], sum[7:1]} + value[j+:8]; end"
  expect 1 "of 8 LUT levels" synth_alone
}

scores_mutants() {
  local output reports=out/own-core/sequencer-sim-reports
  mkdir slang
  ln -s "$source/.tools/bin/python3" slang
  local score=(env "PATH=$work/slang:$PATH" cmake --build out/own-core --target sequencer-sim-mutants)
  printf '[mutants]\ncount = 30\nfuzz_seeds = 0\n' >>own-core/gate.toml
  output=$("${score[@]}" 2>&1) || true
  expect 0 "NEW sequencer" echo "$output"
  expect 0 '"check": "consensus.agreement"' cat $reports/mutants/mutants.json
  sed -n 's/^NEW \(.*\)/\1 = "Only the search catches it."/p' <<<"$output" >own-core/survivors.toml
  expect 0 "survived, 0 of them new" "${score[@]}"
}

# Without building the simulator again.
synth_alone() {
  python3 -B prefix/lib*/cmake/ubft-sim/gate/core_gate.py out/own-core/sequencer-sim.gate synth
}

fetched() {
  mkdir repository project
  (cd "$source" && cp -r CMakeLists.txt LICENSE cmake examples models rtl sim "$work/repository")
  git -C repository init -q -b main
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.org commit -q -m "A copy to fetch"
  cp -r "$source"/examples/* project
  cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(fetching LANGUAGES CXX)
include(FetchContent)
FetchContent_Declare(ubft-sim GIT_REPOSITORY file://$work/repository GIT_TAG main)
FetchContent_MakeAvailable(ubft-sim)
enable_testing()
add_test(NAME rounds COMMAND ubft-sim run)
add_subdirectory(accounts)
add_subdirectory(fifo)
add_subdirectory(own-core)
add_subdirectory(own-stack)
add_subdirectory(platform)
END
  make_project project
}

if [[ $way == installed ]]; then installed; else fetched; fi
