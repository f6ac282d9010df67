// A timer's handler switches between two fibers, wherever it finds them.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %t | FileCheck %s
// 100 ticks of 10 reads.
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 1000{{$}}
#include "work.h"

#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

enum { FIBERS = 2, MAIN = FIBERS, TICKS = 100 };

static ucontext_t contexts[FIBERS + 1];
static char stacks[FIBERS][1 << 16];
static volatile long data[FIBERS][4096];
static volatile int running, ticks, is_armed;

static void count(int fiber) {
  for (long round = 0;; round++)
    for (int index = 0; index < 4096; index++) {
      REQUIRE(data[fiber][index]++ == round);
      if (!is_armed) {
        is_armed = 1;
        ualarm(200, 0);
      }
    }
}

static void on_tick(int number) {
  int left = running;
  work(10);
  running = ++ticks == TICKS ? MAIN : !left;
  is_armed = 0;
  swapcontext(&contexts[left], &contexts[running]);
}

int main(void) {
  for (int fiber = 0; fiber < FIBERS; fiber++) {
    getcontext(&contexts[fiber]);
    contexts[fiber].uc_stack = (stack_t){.ss_sp = stacks[fiber], .ss_size = sizeof *stacks};
    makecontext(&contexts[fiber], (void (*)(void))count, 1, fiber);
  }
  signal(SIGALRM, on_tick);
  return swapcontext(&contexts[MAIN], &contexts[0]);
}
