// Work that moves into a library that was not rebuilt is named, and does not look like a gain.
// RUN: %clang -O1 -DLIBRARY -c %s -o %t.o && %cc -O1 -g %s %t.o -o %t
// RUN: %run %t hidden 2>&1 | xargs -d "\n" | FileCheck %s
// RUN: memprof report unseen-time %t.out -f csv --columns callee,count,line | grep -x 'hidden,100,[0-9]*'
// RUN: MEMPROF_OUT=%t.seen %t && memprof diff %t.seen %t.out 2>&1 | grep 'not seen grew'
// RUN: memprof diff %t.out %t.seen 2>&1 | not grep 'not seen grew'
// CHECK: Unseen ~{{9[0-9]|100}}% of the run,{{.*}} hidden ~{{.*}}unseen_time.c:
static inline void spin(void) {
  for (int turn = 0; turn < 300000; turn++)
    __asm__ volatile("");
}

void hidden(void);

#ifdef LIBRARY
void hidden(void) { spin(); }
#else
int main(int argc, char **argv) {
  (void)argv;
  for (int call = 0; call < 100; call++)
    argc > 1 ? hidden() : spin();
  return 0;
}
#endif
