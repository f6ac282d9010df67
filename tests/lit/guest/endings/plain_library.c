// A library that was not rebuilt chains to the handler that it replaced, and leaves by _exit.
// RUN: %clang %guest_flags -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %cc %guest_flags %s %t.so -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %preloaded %t leave | FileCheck %s --check-prefix=LEAVES
// CHECK:       status 0
// CHECK-NEXT:  out: exited with status 0; work 110
// LEAVES:      status 9
// LEAVES-NEXT: out: called _exit with status 9; work 110
#include "work.h"

#include <signal.h>
#include <unistd.h>

void chain(int number);
void leave(void);

#ifdef LIBRARY
static sighandler_t replaced[NSIG];

static void pass_on(int number) {
  if (replaced[number] != SIG_DFL && replaced[number] != SIG_IGN)
    replaced[number](number);
}

void chain(int number) { replaced[number] = signal(number, pass_on); }
void leave(void) { _exit(9); }
#else
static void own(int number) { work(10); }

int main(int argc, char **argv) {
  signal(SIGUSR1, own);
  chain(SIGUSR1);
  chain(SIGTERM);
  raise(SIGUSR1);
  raise(SIGTERM);
  work(100);
  if (argc > 1)
    leave();
}
#endif
