// A library that was not rebuilt, and is opened after the runtime, sees the default action of a
// fatal signal, and leaves a profile when it calls _exit.
// RUN: %cc %guest_flags %s -o %t
// RUN: for binding in "-z lazy" "-z now -fno-plt"; do \
// RUN:   %clang %guest_flags -DLIBRARY -shared -fPIC $binding %s -o %t.so && \
// RUN:   %observe %t %t.so | FileCheck %s || exit; \
// RUN: done
// CHECK:      status 9
// CHECK-NEXT: out: called _exit with status 9; work 100
#include "work.h"

#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

#ifdef LIBRARY
void leave(void) {
  struct sigaction old;
  REQUIRE(sigaction(SIGTERM, NULL, &old) == 0 && old.sa_handler == SIG_DFL);
  _exit(9);
}
#else
int main(int argc, char **argv) {
  work(100);
  ((void (*)(void))dlsym(dlopen(argv[1], RTLD_LAZY), "leave"))();
}
#endif
