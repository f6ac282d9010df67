// Profiling needs little of the program's stacks, and makes up for its larger frames.
// RUN: %clang %guest_flags %s -Wl,-z,now -o %t.plain && %t.plain
// RUN: %cc %guest_flags %s -Wl,-z,now -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %preloaded %t | FileCheck %s
// RUN: %observe %t with-handler | FileCheck %s
// 10 reads at the bottom of each of two recursions, and 100 in the fiber.
// CHECK:      status 0
// CHECK-NEXT: out: called _exit with status 0; work 120
#include "work.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

// A plain frame is a return address and its padding, so the recursion fills three quarters.
enum { LIMIT = 1 << 20, DEPTH = LIMIT / 16 * 3 / 4, PAGE = 4096, FIBER_STACK = 2048 };

static volatile int depth;
static volatile long data[1000];
static char text[100];

static NOINLINE void descend(void) {
  if (++depth < DEPTH)
    descend();
  else
    work(10);
}

static void *descend_again(void *unused) {
  depth = 0;
  descend();
  return unused;
}

static void fiber(void) {
  work(100);
  for (int round = 0; round < 3; round++)
    for (int index = 0; index < 1000; index++)
      data[index]++;
  data[0] = (long)strlen(text);
  _exit(0);
}

static void report_overflow(int number) { _exit(number); }

int main(int argc, char **argv) {
  if (argc > 1) {
    static char spare[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = report_overflow, .sa_flags = SA_ONSTACK},
              NULL);
  }
  struct rlimit limit;
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = LIMIT;
  REQUIRE(setrlimit(RLIMIT_STACK, &limit) == 0);
  descend();
  REQUIRE(getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur == LIMIT);

  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, LIMIT);
  REQUIRE(pthread_create(&thread, &attributes, descend_again, NULL) == 0);
  pthread_join(thread, NULL);

  char *guard = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(guard, PAGE, PROT_NONE);
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = guard + PAGE, .ss_size = FIBER_STACK};
  makecontext(&context, fiber, 0);
  return setcontext(&context);
}
