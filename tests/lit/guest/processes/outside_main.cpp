// Work before and after main is counted, in the program and in its libraries.
// RUN: %cxx %guest_flags -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %cxx %guest_flags %s -Wl,--no-as-needed %t.so -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %preloaded %t | FileCheck %s
// RUN: memprof-c++ -static %guest_flags %s -o %t.static
// RUN: %observe %t.static | FileCheck %s --check-prefix=STATIC
// Each of six places adds one digit, in the executable and again in the library.
// CHECK:  out: exited with status 0; work 222222
// STATIC: out: exited with status 0; work 111111

// A library's first constructor calls exit, so no destructor runs.
// RUN: %observe LEAVE_EARLY=1 %t | FileCheck %s --check-prefix=EARLY
// EARLY:      status 6
// EARLY-NEXT: out: exited with status 6; work 1{{$}}
#include "work.h"

__attribute__((constructor(101))) static void first() {
  work(1);
  if (getenv("LEAVE_EARLY"))
    exit(6);
}

static struct Global {
  Global() {
    work(10);
    atexit([] { work(100); });
  }
  ~Global() { work(1000); }
} global;

__attribute__((destructor)) static void late() { work(10000); }
__attribute__((destructor(101))) static void last() { work(100000); }

#ifndef LIBRARY
int main() {}
#endif
