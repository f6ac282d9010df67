// Timers interrupt a program that spends most of its time in the runtime. No handler's work is lost
// or charged to the code that it interrupted, however the handler was set and however it leaves.
// RUN: %cc %guest_flags %s -o %t
// RUN: for how in plain once jump nested; do %observe %t $how; %observe %all %t $how; done | FileCheck %s
// RUN: %costs %t.out --by call | FileCheck %s --check-prefix=CALLS --implicit-check-not='churn ->'
// 200 ticks of 50 reads.
// CHECK-COUNT-8: {{status 0[[:space:]]}}out: exited with status 0; work 10000{{$}}
// CALLS: on_tick -> work calls=200
#include "work.h"

#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <time.h>

enum { TICKS = 200, PAGE = 4096 };

static volatile int ticks;
static volatile char data[1 << 22];
static int jumps, flags;
static sigjmp_buf recovery;
static timer_t tick_timer;

static void on_tick(int number);

static void arm(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = flags}, NULL);
  timer_settime(tick_timer, 0, &(struct itimerspec){.it_value.tv_nsec = 100000}, NULL);
}

static NOINLINE void churn(size_t size) {
  for (size_t index = 0; index < size; index += 64)
    data[index]++;
}

static void on_tick(int number) {
  work(50);
  if (flags & SA_ONSTACK)
    churn(1 << 18);
  if (++ticks < TICKS)
    arm();
  if (jumps)
    siglongjmp(recovery, 1);
}

static void on_noise(int number) { data[1]++; }

static timer_t make_timer(int number) {
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number};
  REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
  return timer;
}

// A guarded stack with room for the kernel's frames of both signals and one that is put off, and
// for little else.
static void nest_on_small_stack(void) {
  size_t frame = getauxval(AT_MINSIGSTKSZ), size = 3 * (frame ? frame : PAGE) + 2 * PAGE;
  char *stack = mmap(NULL, PAGE + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(stack, PAGE, PROT_NONE);
  REQUIRE(sigaltstack(&(stack_t){.ss_sp = stack + PAGE, .ss_size = size}, NULL) == 0);
  flags = SA_ONSTACK;
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_noise, .sa_flags = SA_ONSTACK}, NULL);
  timer_settime(make_timer(SIGUSR1), 0, &(struct itimerspec){{0, 170000}, {0, 170000}}, NULL);
}

int main(int argc, char **argv) {
  jumps = !strcmp(argv[1], "jump");
  if (!strcmp(argv[1], "once"))
    flags = SA_RESETHAND | SA_NODEFER;
  if (!strcmp(argv[1], "nested"))
    nest_on_small_stack();
  tick_timer = make_timer(SIGALRM);
  if (!sigsetjmp(recovery, 1))
    arm();
  while (ticks < TICKS)
    churn(sizeof data);
}
