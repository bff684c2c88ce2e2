#!/usr/bin/env bash
# usage: same_digest.sh SIMULATOR SCENARIO
set -euo pipefail
native=$("$1" run "$2" | grep '^digest')
systemc=$("$1" run "$2" --engine systemc | grep '^digest')
echo "native: $native; SystemC: $systemc"
[[ $native == "$systemc" ]]
