// RUN: export MEMPROF_SPILLS=0
// RUN: for level in -O0 -O2; do for analyses in workingset,objects all; do \
// RUN:   %cc $level -g -pthread %s -o %t && %run MEMPROF_ANALYSES=$analyses %t > %t.log && \
// RUN:   %costs %t.out/dump.1 Dr Dw D1mr >> %t.log && %costs %t.out/dump.2 Dr >> %t.log && \
// RUN:   %costs %t.out Dr >> %t.log && FileCheck %s < %t.log || exit; done; done
// RUN: grep 'say "when"' %t.out/dump.1/summary.txt
// RUN: %memprof report objects %t.out/dump.1 | grep 'upper half'
// RUN: test ! -e %t.out/control.log
#include "Inputs/work.h"

#include <pthread.h>
#include <stdio.h>

static void *count_along(void *unused) {
  work();
  return unused;
}

static void *count_alone(void *unused) {
  memprof_start_thread();
  work();
  return unused;
}

static void in_thread(void *(*function)(void *)) {
  pthread_t thread;
  pthread_create(&thread, NULL, function, NULL);
  pthread_join(thread, NULL);
}

int main(void) {
  // Of four calls, the first is forgotten and the third is made while off. Both leave the caches
  // as they were. The API itself makes no access.
  work();
  memprof_reset();
  memprof_name_object(data[50], sizeof data / 2, "upper half");
  work();
  memprof_stop();
  work();
  memprof_start();
  work();
  size_t touched = memprof_working_set();
  memprof_dump("say \"when\"");
  printf("touched %zu\n", touched);
  // CHECK: touched 6400
  // CHECK: main Dr=0 Dw=0
  // CHECK: work Dr=200 Dw=0 D1mr=0

  // Stopping holds for threads that come later, unless they start themselves.
  memprof_stop();
  in_thread(count_along);
  in_thread(count_alone);
  work();
  memprof_dump(NULL);
  // CHECK: work Dr=300

  memprof_start();
  memprof_stop_thread();
  in_thread(count_along);
  work();
  // CHECK: work Dr=400
  return 0;
}
