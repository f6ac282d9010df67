// RUN: %cc -O1 -g %s -o %t && %clang -O1 %s -o %t.plain
// RUN: run() { memprof run --quiet -o %t.$1 -- "${@:2}"; }
// RUN: run base %t 100 64 && run new %t 100 64 && memprof diff %t.base %t.new --threshold 0

// A program that was not rebuilt must not pass on the strength of the last profile.
// RUN: run new %t.plain 100 64 2>&1 | grep 'plain ran no instrumented code'
// RUN: not memprof diff %t.base %t.new --threshold 0 2>&1 | grep 'cannot read'

// A script that starts an instrumented program gets no message, and keeps its status and signals.
// RUN: (run new sh -c '%t 100 64; exit 7' || echo status $?) 2>&1 | diff - <(echo status 7)
// RUN: test ! -e %t.new/profile.json.old
// RUN: (run new sh -c 'trap "exit 9" USR1; kill -USR1 $PPID; while :; do :; done' || echo status $?) \
// RUN:   | grep -x 'status 9'
// RUN: (run new sh -c 'kill $$' || echo status $?) | grep -x 'status 143'

// Nor may a run pass by failing early.
// RUN: not memprof run --quiet -o %t.new %t 0 64
// RUN: not memprof diff %t.base %t.new --threshold 0 2>&1 | grep 'did not end as the earlier'
// RUN: memprof merge -q %t.base %t.new -o %t.both
// RUN: not memprof diff %t.base %t.both --threshold 1000 2>&1 | grep 'did not end as the earlier'

// Regions are compared per entry: more rounds pass, and more loads in each do not.
// RUN: run new %t 300 64 && not memprof diff %t.base %t.new -e Dr -t 5
// RUN: memprof diff %t.base %t.new -e Dr -t 5 --by region
// RUN: run new %t 10 128 && not memprof diff %t.base %t.new -e Dr -t 5 --by region | FileCheck %s
// CHECK: region, per entry
// CHECK-NEXT: yes sweep:64
#include <memprof/memprof.h>
#include <stdlib.h>

static volatile char data[256];

int main(int argc, char **argv) {
  long rounds = strtol(argv[argc - 2], NULL, 10), loads = strtol(argv[argc - 1], NULL, 10);
  for (long round = 0; round < rounds; round++) {
    memprof_region_begin("sweep:64"); /* which is no file and line */
    for (long at = 0; at < loads; at++)
      (void)data[at];
    memprof_region_end();
  }
  return !rounds;
}
