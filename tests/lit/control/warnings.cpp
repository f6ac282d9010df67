// RUN: export MEMPROF_SPILLS=0
// RUN: %cxx -O2 -g %s -o %t
// RUN: says() { %run MEMPROF_QUIET=1 "$1" %t 2>&1 | FileCheck %s --check-prefix=$2 --implicit-check-not=memprof:; }

// RUN: %run MEMPROF_QUIET=1 MEMPROF_CONTROL='start:enter_func:grid::Solver::relax,stop:exit_func:grid::Solver<3>::relax(int)' MEMPROF_TOGGLE=_Z4workv %t 2>&1 | count 0
// RUN: %costs %t.out Dr --by total | grep -x 'total Dr=200'

// RUN: says MEMPROF_CONTROL=start:enter_func:wrok,stop:exit_func:work TYPO
// TYPO: memprof: An alarm never fired: "start:enter_func:wrok". No instrumented function is called "wrok". Similar names: work.
// TYPO: memprof: An alarm never fired: "stop:exit_func:work". An earlier alarm held it back.
// RUN: says MEMPROF_TOGGLE=work,relax SCOPE
// SCOPE: memprof: MEMPROF_TOGGLE: No instrumented function is called "relax". Similar names: grid::Solver::relax.
// RUN: says MEMPROF_CONTROL=start:enter_func:work:count4 FEW
// FEW: memprof: An alarm never fired: {{.*}} fewer than 4 times
// RUN: says MEMPROF_CONTROL=start:enter_func:unused UNUSED
// UNUSED: memprof: An alarm never fired: {{.*}} "unused" never ran.
// RUN: says MEMPROF_CONTROL=start:enter_func:hidden HIDDEN
// HIDDEN: memprof: An alarm never fired: {{.*}} "hidden" was left out
// RUN: says MEMPROF_CONTROL=start:ssc:42 MARK
// MARK: memprof: An alarm never fired: {{.*}} memprof_mark(0x42)

// RUN: says MEMPROF_CONTROL=start:enter_func:small INLINED
// RUN: says MEMPROF_TOGGLE=small INLINED
// RUN: says MEMPROF_SKIP=small INLINED
// INLINED: memprof: {{.*}} "small" was inlined away. {{.*}} __attribute__((noinline))
// RUN: says MEMPROF_CONTROL=start:enter_func:both PARTLY
// PARTLY: memprof: {{.*}} "both" was inlined in places

// Unless it is quiet, the summary carries the warning.
// RUN: %run MEMPROF_CONTROL=start:ssc:42 %t 2>&1 | grep -c 'never fired' | grep -x 1
#include "Inputs/work.h"

namespace grid {
template <int Order> struct Solver {
  NOINLINE static void relax(int steps) {
    while (steps--)
      work();
  }
};
template struct Solver<3>;
} // namespace grid

volatile int sink;

static void small() { sink = 1; }
void both() { sink = 2; }
void unused() { sink = 3; }
MEMPROF_IGNORED NOINLINE void hidden() { sink = 4; }

int main() {
  void (*volatile indirect)() = both;
  small();
  both();
  indirect();
  hidden();
  work();
  grid::Solver<3>::relax(2);
}
