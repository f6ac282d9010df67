// Fibers take turns in mid-loop, move between threads, and announce their switches as they would to
// a sanitizer.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %preloaded %t | FileCheck %s
// RUN: %costs %t.out Dr --by call | FileCheck %s --check-prefix=CALLS
// RUN: %observe MEMPROF_ANALYSES=none %t | FileCheck %s --check-prefix=NONE
// RUN: %observe %all %t migrate | FileCheck %s
// 100 turns each, of 1 read and of 1000.
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 100100
// CALLS:      heavy -> work calls=100 Dr=100000
// CALLS:      light -> work calls=100 Dr=100
// NONE:       status 0
#include "work.h"

#include <pthread.h>
#include <ucontext.h>

void __sanitizer_start_switch_fiber(void **saved, const void *bottom, size_t size);
void __sanitizer_finish_switch_fiber(void *saved, const void **old_bottom, size_t *old_size);

static struct fiber {
  ucontext_t context, scheduler;
  const void *home;
  size_t home_size;
  char stack[1 << 16];
} fibers[2];

static void arrive(struct fiber *fiber) {
  __sanitizer_finish_switch_fiber(NULL, &fiber->home, &fiber->home_size);
}

static void yield(struct fiber *fiber) {
  void *saved;
  __sanitizer_start_switch_fiber(&saved, fiber->home, fiber->home_size);
  swapcontext(&fiber->context, &fiber->scheduler);
  arrive(fiber);
}

static void light(void) {
  for (arrive(&fibers[0]);; yield(&fibers[0]))
    work(1);
}

static void heavy(void) {
  for (arrive(&fibers[1]);; yield(&fibers[1]))
    work(1000);
}

static void *give_turns(void *argument) {
  struct fiber *fiber = argument;
  void *saved;
  const void *left = fiber->stack;
  __sanitizer_start_switch_fiber(&saved, fiber->stack, sizeof fiber->stack);
  swapcontext(&fiber->scheduler, &fiber->context);
  __sanitizer_finish_switch_fiber(saved, &left, NULL);
  REQUIRE(left == fiber->stack);
  REQUIRE((size_t)((char *)&saved - (const char *)fiber->home) < fiber->home_size);
  return NULL;
}

int main(int argc, char **argv) {
  for (int index = 0; index < 2; index++) {
    getcontext(&fibers[index].context);
    fibers[index].context.uc_stack.ss_sp = fibers[index].stack;
    fibers[index].context.uc_stack.ss_size = sizeof fibers[index].stack;
    makecontext(&fibers[index].context, index ? heavy : light, 0);
  }
  for (int turn = 0; turn < 100; turn++)
    if (argc > 1) {
      pthread_t thread;
      pthread_create(&thread, NULL, give_turns, &fibers[turn % 2]);
      give_turns(&fibers[!(turn % 2)]);
      pthread_join(thread, NULL);
    } else {
      give_turns(&fibers[0]);
      give_turns(&fibers[1]);
    }
}
