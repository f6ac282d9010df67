// An inline function is in two objects, of which the linker keeps one copy. Dead code refers to a
// symbol that does not exist, so this links only if our tables do not keep it alive.
// REQUIRES: lld
// RUN: for level in 0 2; do \
// RUN:   flags="-O$level -g -ffunction-sections -fdata-sections -c"; \
// RUN:   %cxx $flags %s -o %t.first.o && %cxx $flags -DSECOND %s -o %t.second.o || exit; \
// RUN:   for linker in bfd gold "lld -Wl,--icf=all"; do \
// RUN:     %clang -fuse-ld=$linker -Wl,--gc-sections %t.first.o %t.second.o -o %t && %check %t || exit; \
// RUN:   done; \
// RUN: done
//
// Whichever copy comes first serves both callers, instrumented or not.
// RUN: %clangxx -O2 -DSECOND -c %s -o %t.plain.o
// RUN: for linker in bfd lld; do \
// RUN:   %clang -fuse-ld=$linker -Wl,--gc-sections %t.first.o %t.plain.o -o %t && %check %t && \
// RUN:   %clang -fuse-ld=$linker -Wl,--gc-sections %t.plain.o %t.first.o -o %t && %run %t && \
// RUN:   %costs %t.out Dr | FileCheck %s --implicit-check-not=work || exit; \
// RUN: done
// CHECK: main Dr=0
extern "C" inline __attribute__((noinline)) long work(int count) {
  static volatile long cells[1000];
  long sum = 0;
  for (int i = 0; i < count; i++) {
    long old = cells[i];
    cells[i] = old + i;
    sum += old + i;
  }
  return sum;
}

#ifdef SECOND
long second(int count) { return count ? work(count) : 0; }
#else
long second(int count);
long defined_nowhere();
long never_called() { return work(1) + defined_nowhere(); }

int main(int argc, char **) { return work(1000 * argc) + second(argc - 1) != 499500; }
#endif
