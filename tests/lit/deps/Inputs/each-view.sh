#!/bin/bash
# each-view.sh SOURCE SCRATCH COMPILER...
# Profiles a labelled source in both views. Leaves SCRATCH and SCRATCH.out as built at -O0.
# With IN_EVERY_VIEW set, the labels must hold in the optimized view too.
set -eu
source=$1 scratch=$2
shift 2
for build in "optimized -O2" "source -O2" "source -O0"; do
  read -r view level <<<"$build"
  echo "$build"
  MEMPROF_VIEW=$view "$@" -g "$level" "$source" -o "$scratch" -lm
  MEMPROF_ANALYSES=deps,workingset MEMPROF_OUT=$scratch.out "$scratch" >/dev/null
  [[ -z ${IN_EVERY_VIEW:-} ]] || view=source
  python3 -B "$(dirname "$0")/labels.py" "$view" "$source" "$scratch.out"
done
