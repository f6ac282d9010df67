#!/bin/bash
# paste-both.sh SOURCE PERCENT PLUGIN COMPILER...
# Profiles a labelled source in both views, compares their verdicts, and runs it with the pragmas of
# each. At least PERCENT of the verdicts must be the same.
set -eu
source=$1 percent=$2 plugin=$3 inputs=$(dirname "$0")
shift 3
for build in "source -O0" "optimized ${LEVEL:--O2}"; do
  read -r view level <<<"$build"
  program=$source.$view
  "$@" -fpass-plugin="$plugin" -w -g "$level" "$source" -o "$program" -lm
  MEMPROF_ANALYSES=deps MEMPROF_QUIET=1 MEMPROF_OUT=$program.out "$program" >"$program.stdout"
  python3 -B "$inputs/labels.py" source "$source" "$program.out"
  python3 -B "$inputs/pragmas.py" "$source" "$program.out" "$program" "$@" -w -lm
done
diff "$source.source.stdout" "$source.optimized.stdout"
python3 -B "$inputs/views.py" "$source" "$source.source.out" "$source.optimized.out" "$percent"
