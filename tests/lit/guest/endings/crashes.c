// A crash leaves the profile so far, and kills with the signal that it would have.
// RUN: %cc %guest_flags %s -o %t
// RUN: for how in abort null divide trap overflow thread strlen handled_abort; do %observe %t $how; done | FileCheck %s
// RUN: for how in abort null divide trap overflow thread strlen handled_abort; do %observe %all %preloaded %t $how; done | FileCheck %s

// CHECK:      signal SIGABRT
// CHECK-NEXT: out: killed by SIGABRT; work 100
// CHECK:      signal SIGSEGV
// CHECK-NEXT: out: killed by SIGSEGV; work 100
// CHECK:      signal SIGFPE
// CHECK-NEXT: out: killed by SIGFPE; work 100
// CHECK:      signal SIGILL
// CHECK-NEXT: out: killed by SIGILL; work 100
// CHECK:      signal SIGSEGV
// CHECK-NEXT: out: killed by SIGSEGV; work 100
// CHECK:      signal SIGSEGV
// CHECK-NEXT: out: killed by SIGSEGV; work 100
// CHECK:      signal SIGSEGV
// CHECK-NEXT: out: killed by SIGSEGV; work 100
// The handler makes 10 more reads, and returns.
// CHECK:      signal SIGABRT
// CHECK-NEXT: out: killed by SIGABRT; work 110
#include "work.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

static char *volatile nowhere;
static volatile int zero, seven = 7;

static NOINLINE void *overflow(void *unused) {
  volatile char frame[200];
  frame[0] = 1;
  if (!zero)
    overflow(unused);
  return frame[0] ? unused : NULL;
}

static void on_abort(int number) { work(10); }

int main(int argc, char **argv) {
  const char *how = argv[argc - 1];
  work(100);
  if (!strcmp(how, "null"))
    *nowhere = 1;
  if (!strcmp(how, "divide"))
    return seven / zero;
  if (!strcmp(how, "trap"))
    __builtin_trap();
  if (!strcmp(how, "overflow")) {
    setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 20, 1 << 20});
    overflow(NULL);
  }
  if (!strcmp(how, "thread")) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 18);
    pthread_create(&thread, &attributes, overflow, NULL);
    pthread_join(thread, NULL);
  }
  if (!strcmp(how, "strlen"))
    return (int)strlen(nowhere);
  if (!strcmp(how, "handled_abort"))
    signal(SIGABRT, on_abort);
  abort();
}
