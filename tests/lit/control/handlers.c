// Handlers hear each event once and in order. They are the program's own code, so they may print,
// call the API and call the functions that alarms name, all without disturbing the code around.
// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O2 -g %s -o %t
// RUN: %run MEMPROF_CONTROL='precond:ssc:1,start:enter_func:work,stop:exit_func:work:count2:bcast,threadid:icount:20,repeat:2' %t > %t.log
// RUN: FileCheck %s < %t.log
// CHECK:      registered 1
// CHECK-NEXT: first: kind 0 broadcast 0
// CHECK-NEXT: first: kind 1 broadcast 1
// CHECK-NEXT: first: kind 3 broadcast 0
// CHECK-NEXT: first: kind 0 broadcast 0
// CHECK-NEXT: first: kind 1 broadcast 1
// CHECK-NEXT: first: kind 3 broadcast 0
// CHECK-NEXT: sum 14.0 errno 77
// RUN: diff <(grep -o 'tid: .*' %t.log) <(cut -d' ' -f1-5 %t.out/control.log)

// Two calls in each pass, and one by the handler of each Start.
// RUN: %costs %t.out Dr | grep -x 'work Dr=600'
// RUN: ls %t.out/dump.2/profile.json

// RUN: %clang -O2 %s -o %t.plain && %t.plain | grep 'registered 0'
#include "Inputs/work.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

static void hear(const struct memprof_event *event, void *name) {
  printf("%s: kind %d broadcast %d tid: %u ip: 0x%" PRIxPTR " %" PRIu64 "\n", (char *)name,
         event->kind, event->broadcast, event->thread, event->address, event->instructions);
  work();
  if (event->kind == MEMPROF_EVENT_STOP)
    memprof_dump("from a handler");
  errno = 1;
}

int main(void) {
  printf("registered %d\n", memprof_on_event(hear, "first"));
  errno = 77;
  double sum = 0;
  for (int call = 0; call < 8; call++) {
    memprof_mark(1);
    work();
    sum += call * 0.5;
  }
  printf("sum %.1f errno %d\n", sum, *(volatile int *)&errno);
  return 0;
}
