#!/bin/bash
# both-ways.sh SCRATCH COMPILER...
# Checks that a program has the same dependences and verdicts with and without the shortcuts.
set -euo pipefail
scratch=$1
shift
"$@" -o "$scratch"

# A range counts once for each line, and these short lines cut it alike wherever the stack lies.
tables() {
  MEMPROF_ANALYSES=$1 MEMPROF_SHORTCUTS=$2 MEMPROF_QUIET=1 MEMPROF_OUT=$scratch.out \
    MEMPROF_D1=32K,8,16 "$scratch" >/dev/null
  memprof report deps "$scratch.out" --format csv | sort
  memprof report loops "$scratch.out" --format csv --columns line,iterations,verdict,pragma | sort
}

tables deps 0 >"$scratch.plain"
grep -q RAW "$scratch.plain"
tables deps 1 | diff "$scratch.plain" -
tables deps,tlb 1 | diff "$scratch.plain" -
