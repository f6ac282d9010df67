// Every option and command that the tables of docs/migrating.md offer is accepted. What each does
// is tested in its own area.
//
// RUN: mkdir -p %t.d/src && cd %t.d && memprof-cc -g %s -o app
// RUN: for out in old new; do memprof run --analyses=all --quiet --out=$out ./app; done
// RUN: sed -n 's/^| [^|]* |\(.*\)|$/\1/p' %root/docs/migrating.md | grep -o '`[^`]*`' | tr -d '`' \
// RUN:   | sort -u >offered
//
// RUN: grep '^memprof [a-z]' offered >commands && test $(wc -l <commands) -ge 20
// RUN: bash -ex commands >/dev/null
//
// RUN: grep -x -e '--.*=.*' -e '--quiet' -e '--cycles' offered | sed 's|.*|memprof run & ./app|' >runs
// RUN: test $(wc -l <runs) -ge 40 && bash -ex runs
#include <memprof/memprof.h>

enum { CELLS = 4096 };

static int cells[CELLS];

static void solve(void) {
  for (int index = 1; index < CELLS; index++)
    cells[index] = cells[index - 1] + 1;
}

int main(void) {
  solve();
  memprof_mark(0x111);
  solve();
  memprof_mark(0x222);
  solve();
}
