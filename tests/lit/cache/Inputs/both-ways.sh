#!/bin/bash
# both-ways.sh PROGRAM SETTING...: runs it with and without shortcuts, and compares the profiles.
# TABLES may name more tables to compare.
# Addresses must be the same both times, so nothing is randomised and the heap is one stretch.
set -euo pipefail
program=$1
shift
for shortcuts in 0 1; do
  setarch -R env MALLOC_MMAP_MAX_=0 MEMPROF_QUIET=1 MEMPROF_OUT="$program.$shortcuts" \
    MEMPROF_SHORTCUTS=$shortcuts "$@" "$program" >/dev/null
  for table in tree lines loops ${TABLES:-}; do
    memprof report $table "$program.$shortcuts" --format csv
  done >"$program.$shortcuts/tables"
  if [[ -e $program.$shortcuts/footprint.out ]]; then
    cat "$program.$shortcuts/footprint.out" >>"$program.$shortcuts/tables"
  fi
done
diff "$program".[01]/tables
