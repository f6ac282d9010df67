// A local array and a global one just fit D1 together, so the misses would depend on where the
// stack begins. They do not.
// RUN: %cc -O2 -g %s -o %t
// RUN: for size in 1 600 1200 1800 2400 3000 3600; do \
// RUN:   PADDING=$(printf %%${size}s) memprof run --quiet -o %t.out %t && \
// RUN:   %costs %t.out D1mr D1mw --by total || exit; done | uniq | count 1
// RUN: for size in 1 600 1200 1800 2400 3000 3600; do \
// RUN:   %run PADDING="$(printf %%${size}s)" %t && \
// RUN:   %costs %t.out D1mr D1mw --by total || exit; done | uniq | count 1
enum { COUNT = 3900 };
static volatile int global[COUNT];

int main(void) {
  volatile int local[COUNT];
  for (int round = 0; round < 20; round++)
    for (int at = 0; at < COUNT; at++)
      local[at] = global[at];
  return local[0];
}
