// Deep mutual recursion folds onto two nodes.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %t | FileCheck %s
// RUN: %costs %t.out --by call | FileCheck %s --check-prefix=CALLS
// RUN: memprof report tree %t.out --format csv | grep -c ping | FileCheck %s --check-prefix=NODES
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 100000
// CALLS:      ping -> pong calls=100000
// CALLS:      pong -> ping calls=99999
// NODES:      {{^[1-3]$}}
#include "work.h"

#include <pthread.h>

void ping(long depth);

NOINLINE void pong(long depth) {
  if (depth > 1)
    ping(depth - 1);
  work(1);
}

NOINLINE void ping(long depth) { pong(depth); }

static void *run(void *unused) {
  ping(100000);
  return unused;
}

int main(void) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 64 << 20);
  REQUIRE(pthread_create(&thread, &attributes, run, NULL) == 0);
  pthread_join(thread, NULL);
}
