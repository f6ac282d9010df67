// ISO C leaves these names to the program, so the runtime must not call what it finds under them.
// RUN: %cc -O1 -std=c11 -rdynamic -w -I%S/../Inputs %s -o %t
// RUN: %observe %all %t | FileCheck %s --implicit-check-not=called
// RUN: %observe %preloaded %t | FileCheck %s --implicit-check-not=called
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 100
#include "work.h"

#define OWN(name)                                                                                  \
  void name(void) { puts(#name " was called"); }

OWN(getpid)
OWN(getrlimit)
OWN(gettid)
OWN(isatty)
OWN(mmap)
OWN(on_exit)
OWN(open)
OWN(syscall)
OWN(sysinfo)
OWN(uname)
OWN(write)

int main(void) { work(100); }
