// RUN: %cc -O2 -g %s -o %t && %findings | FileCheck %s
// RUN: %cc -O2 -g %s -o %t -DFIXED && %findings | FileCheck %s --check-prefix=FIXED
// FIXED: No findings
#include <stdlib.h>

enum { SESSIONS = 3500, REQUESTS = 200000 };
#ifdef FIXED
enum { SPACING = 8 };
#else
enum { SPACING = 1032 };
#endif

// The 3,500 lines fit in LL, but their pages are more than the TLB's 2,048.
__attribute__((noinline)) void serve(long *counters) {
  unsigned state = 1;
  for (int request = 0; request < REQUESTS; request++) {
    state = state * 1664525 + 1013904223;
    // CHECK:      1. More pages than the TLB holds
    // CHECK-NEXT: tlb-reach.c:[[@LINE+4]] in serve
    // CHECK-NEXT: data  sessions
    // CHECK:      fix   pack the parts that it uses together, or
    // CHECK-NOT:  2.
    counters[(state >> 8) % SESSIONS * SPACING]++;
  }
}

int main(void) {
  long *sessions = malloc(SESSIONS * SPACING * sizeof *sessions);
  for (int session = 0; session < SESSIONS; session++)
    sessions[session * SPACING] = 0;
  serve(sessions);
}
