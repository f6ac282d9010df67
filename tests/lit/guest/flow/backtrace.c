// Wherever a signal strikes, in a probe's rare path or in the runtime, a backtrace reaches main.
// RUN: %cc %guest_flags -O2 -rdynamic %s -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %t | FileCheck %s
// RUN: %cc %guest_flags -O0 -rdynamic -ffunction-sections -fuse-ld=lld -Wl,--gc-sections %s -o %t
// RUN: %observe %t | FileCheck %s
// CHECK:      300 of 300 complete
// CHECK-NEXT: status 0
#include "work.h"

#include <execinfo.h>
#include <signal.h>
#include <sys/time.h>

enum { SAMPLES = 300, DEEPEST = 64 };

static volatile int samples, complete;
static volatile char data[1 << 20];
static void *volatile call_in_main;

static void sample(int number) {
  if (!call_in_main || samples == SAMPLES)
    return;
  void *frames[DEEPEST];
  for (int depth = backtrace(frames, DEEPEST); depth-- > 0;)
    complete += frames[depth] == call_in_main;
  samples++;
}

// A call whose callee keeps changing traps, as does an access that misses.
static NOINLINE void load(unsigned at) { (void)data[at % sizeof data]; }
static NOINLINE void store(unsigned at) { data[at % sizeof data] = 1; }
static void (*volatile const steps[])(unsigned) = {load, store};

static NOINLINE void wander(void) {
  call_in_main = __builtin_return_address(0);
  for (unsigned step = 0; samples < SAMPLES; step++)
    steps[step % 2](step * 4160);
}

int main(void) {
  void *first;
  backtrace(&first, 1); // loads the unwinder
  signal(SIGALRM, sample);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
  wander();
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
  printf("%d of %d complete\n", complete, samples);
}
