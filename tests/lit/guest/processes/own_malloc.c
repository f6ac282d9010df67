// The runtime never re-enters the program's allocator, which still counts as one, and only once.
// RUN: %cc %guest_flags -fno-builtin %s -o %t
// RUN: %observe %all %t | FileCheck %s
// RUN: %costs %t.out allocCount allocSize | FileCheck %s --check-prefix=ALLOCS
// RUN: %observe %all %preloaded %t | FileCheck %s
// RUN: %costs %t.out allocCount allocSize | FileCheck %s --check-prefix=ALLOCS
// RUN: memprof-cc -static %guest_flags -fno-builtin %s -o %t.static && %observe %all %t.static | FileCheck %s
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 100
// ALLOCS:     calloc allocCount=0
// ALLOCS:     main allocCount=2 allocSize=1200
#include "work.h"

#include <string.h>

static _Alignas(16) char arena[1 << 20];
static size_t used;
static volatile int depth;

NOINLINE void *malloc(size_t size) {
  if (depth++ || size > sizeof arena - used - 16)
    abort();
  void *block = arena + used;
  used += (size + 15) / 16 * 16;
  depth--;
  return block;
}

NOINLINE void free(void *block) {}
NOINLINE void *calloc(size_t count, size_t size) { return malloc(count * size); }

NOINLINE void *realloc(void *old, size_t size) {
  void *block = malloc(size);
  return old ? memmove(block, old, size) : block;
}

int main(void) {
  void *volatile block = calloc(10, 20);
  block = realloc(block, 1000);
  size_t before = used;
  work(100);
  REQUIRE(used == before);
}
