#!/bin/bash
# check.sh COSTS... PROGRAM: runs what was built from main.c and work.c, and checks its profile.
set -euo pipefail
program=${*: -1}
rm -rf "$program.out"
MEMPROF_OUT=$program.out MEMPROF_QUIET=1 "$program"
"${@:1:$#-1}" "$program.out" Dr Dw --by function --by call | FileCheck "$0" --match-full-lines

# CHECK: work Dr=1000 Dw=1000
# CHECK: main -> work calls=1 Dr=1000 Dw=1000
