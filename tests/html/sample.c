/* Small enough to count by hand. The line numbers are known to browser_test.py.
 * </script></template><img src=x onerror="document.title='injected'"> &amp; <!-- */
#include <memprof/memprof.h>

#define MARKUP "</script><img src=x>"

enum { CELLS = 4096 };

struct cell {
  long hot;
  long cold[7];
};

_Alignas(64) struct cell cells[CELLS];
_Alignas(64) long chain[64], pool[8];

void fill(void) {
  for (int i = 0; i < CELLS; i++)
    cells[i].hot = i;
}

long sum(void) {
  long total = 0;
  for (int i = 0; i < CELLS; i++)
    total += cells[i].hot;
  return total;
}

void link_up(void) {
  for (int i = 2; i < 64; i++)
    chain[i] = chain[i - 2] + 1;
}

int main(void) {
  memprof_name_object(pool, sizeof pool, "pool" MARKUP "\xff");
  fill();
  memprof_region_begin("region" MARKUP);
  for (int pass = 0; pass < PASSES; pass++)
    pool[0] += sum();
  memprof_region_end();
  link_up();
  return 0;
}
