#include "support/sort.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* An odd size takes both of swap's loops. */
enum { ITEM_SIZE = 11, MOST_ITEMS = 100 };

static int by_bytes(const void *a, const void *b, void *context) {
  (void)context;
  return memcmp(a, b, ITEM_SIZE);
}

static void sort_agrees_with_qsort(void **state) {
  (void)state;
  unsigned seed = 1;
  for (size_t count = 0; count <= MOST_ITEMS; count++) {
    unsigned char ours[MOST_ITEMS * ITEM_SIZE], theirs[sizeof ours];
    for (size_t at = 0; at < sizeof ours; at++)
      ours[at] = theirs[at] = (unsigned char)(rand_r(&seed) % 2);
    sort(ours, count, ITEM_SIZE, by_bytes, NULL);
    qsort_r(theirs, count, ITEM_SIZE, by_bytes, NULL);
    assert_memory_equal(ours, theirs, sizeof ours);
  }
}

static void the_heaviest_come_first_and_ties_by_id(void **state) {
  (void)state;
  struct ranked items[] = {{5, 4}, {UINT64_MAX, 3}, {0, 1}, {5, 2}, {7, 5}}, top[3];
  const struct ranked expected[] = {{UINT64_MAX, 3}, {7, 5}, {5, 2}, {5, 4}, {0, 1}};
  size_t count = 0;
  for (size_t index = 0; index < 5; index++)
    count = keep_heaviest(top, count, 3, items[index]);
  assert_int_equal(count, 3);
  assert_memory_equal(top, expected, sizeof top);
  assert_int_equal(keep_heaviest(top, 0, 0, items[0]), 0);
  sort_ranked(items, 5);
  assert_memory_equal(items, expected, sizeof items);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sort_agrees_with_qsort),
      cmocka_unit_test(the_heaviest_come_first_and_ties_by_id),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
