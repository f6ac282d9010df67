#!/bin/bash
# %each_level COMPILER FLAG...
#
# At -O0 to -O3, or at $LEVELS: verifies the test's instrumented IR, builds it, runs it, and has
# FileCheck match what it prints followed by its costs by function and by call. CHECK lines hold at
# every level, O0 lines at -O0 and OPT lines at the others. -O0 and -O2 are also run with every
# analysis, which takes accesses by another path.
set -euo pipefail
python=$1 test=$2 program=$3
shift 3
costs=$(dirname "$0")/costs.py
trap 'echo "failed at -O$level, with ${analyses:-no run}" >&2' ERR

for level in ${LEVELS:-0 1 2 3}; do
  analyses=
  "$1" "-O$level" -g "$test" "${@:2}" -Qunused-arguments -c -emit-llvm -o - |
    opt -passes=verify -disable-output
  "$1" "-O$level" -g "$test" "${@:2}" -o "$program"

  prefix=OPT runs=cache,footprint
  [[ $level != 0 ]] || prefix=O0
  [[ $level != [02] ]] || runs+=" all"
  for analyses in $runs; do
    rm -rf "$program.out"
    {
      MEMPROF_OUT=$program.out MEMPROF_QUIET=1 MEMPROF_ANALYSES=$analyses "$program"
      # shellcheck disable=SC2086 # a list
      "$python" -S "$costs" "$program.out" ${EVENTS:-Dr Dw} --by function --by call
    } | FileCheck "$test" --match-full-lines --allow-unused-prefixes --check-prefixes="CHECK,$prefix"
  done
done
