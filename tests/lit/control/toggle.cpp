// RUN: export MEMPROF_SPILLS=0
// RUN: %cxx -O1 -g %s -o %t
// RUN: try() { %run "$1" "${3:-MEMPROF_CONTROL=}" %t && %costs %t.out Dr D1mr | grep -x "$2"; }

// main calls work first and last, and between the others. The caches stay warm outside.
// RUN: try MEMPROF_TOGGLE= 'work() Dr=1100 D1mr=100'
// RUN: try MEMPROF_TOGGLE=twice 'work() Dr=200 D1mr=0'
// An inner return does not end the outer call.
// RUN: try MEMPROF_TOGGLE=recurse 'work() Dr=300 D1mr=0'
// Leaving by an exception or by longjmp does end it.
// RUN: try MEMPROF_TOGGLE=raise_error 'work() Dr=100 D1mr=0'
// RUN: try MEMPROF_TOGGLE=jump 'work() Dr=100 D1mr=0'
// RUN: try 'MEMPROF_TOGGLE=tw*, r?cur*' 'work() Dr=500 D1mr=0'
// Toggles count only while the thread is on: the last call within twice, and those of recurse.
// RUN: try MEMPROF_TOGGLE=twice,recurse 'work() Dr=400 D1mr=100' MEMPROF_CONTROL=start:enter_func:work:count3

// RUN: %run MEMPROF_SKIP=work %t && %costs %t.out Dr | FileCheck %s --implicit-check-not=work
// CHECK: main Dr=400
// CHECK: recurse(int) Dr=300
// CHECK: twice() Dr=200
// RUN: try MEMPROF_SKIP=work,twice,recurse 'main Dr=900 D1mr=100'
// The callees of a skipped function become its caller's.
// RUN: %run MEMPROF_SKIP=twice %t && %costs %t.out Dr --by call | grep -x 'main -> work() calls=6 Dr=600'
#include "Inputs/work.h"

#include <csetjmp>

static std::jmp_buf back;

NOINLINE void twice() {
  work();
  work();
}

NOINLINE void recurse(int depth) {
  if (depth > 1)
    recurse(depth - 1);
  work();
}

NOINLINE void raise_error() {
  work();
  throw 1;
}

NOINLINE void jump() {
  work();
  std::longjmp(back, 1);
}

int main() {
  work();
  twice();
  work();
  recurse(3);
  try {
    raise_error();
  } catch (int) {
    work();
  }
  if (!setjmp(back))
    jump();
  work();
}
