#!/bin/bash
# both-ways.sh PROGRAM SETTING...: runs it with and without shortcuts, and compares the profiles.
# TABLES may name more tables to compare.
# Addresses must be the same both times, so nothing is randomised and the heap is one stretch.
set -euo pipefail
program=$1
shift

# The two paths draw different samples, so estimates differ.
exact_columns() {
  python3 -S -c '
import csv, sys
rows = list(csv.reader(sys.stdin))
kept = [index for index, key in enumerate(rows[0] if rows else [])
        if sys.argv[1] == "0" or not ("TLB" in key or key.startswith("estimated"))]
csv.writer(sys.stdout).writerows([row[index] for index in kept] for row in rows)
' "$(memprof report facts "$1" --format csv | grep -c '^estimated,.*tlb')"
}

rows_of() { memprof report "$1" "$2" --format csv | exact_columns "$2"; }

for shortcuts in 0 1; do
  setarch -R env MALLOC_MMAP_MAX_=0 MEMPROF_QUIET=1 MEMPROF_OUT="$program.$shortcuts" \
    MEMPROF_SHORTCUTS=$shortcuts "$@" "$program" >/dev/null
  {
    for table in tree lines loops; do
      rows_of "$table" "$program.$shortcuts"
    done
    # Rows of equal weight come in the order of a hash of the runtime's own addresses.
    for table in ${TABLES:-}; do
      rows_of "$table" "$program.$shortcuts" | sort
    done
  } >"$program.$shortcuts/tables"
  if [[ -e $program.$shortcuts/footprint.out ]]; then
    cat "$program.$shortcuts/footprint.out" >>"$program.$shortcuts/tables"
  fi
done
diff "$program".[01]/tables
