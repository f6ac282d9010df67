#include "support/shadow.h"
#include "tests/unit/seeded.h"

#include <pthread.h>

enum { CELLS = 300, THREADS = 4 };

static uint64_t sum_of(const struct shadow *shadow, uint64_t first, uint64_t end) {
  uint64_t sum = 0, *cells;
  for (uint64_t count; (cells = shadow_next(shadow, &first, end, &count, sizeof *cells));
       first += count)
    for (uint64_t index = 0; index < count; index++)
      sum += cells[index];
  return sum;
}

static void ranges_agree_with_a_list(void **state) {
  (void)state;
  struct shadow shadow = {0};
  uint64_t indexes[CELLS], values[CELLS];
  for (int next = 0; next < CELLS; next++) {
    indexes[next] = below(UINT64_C(1) << below(SHADOW_INDEX_BITS + 1));
    values[next] = 1 + below(1000);
    *(uint64_t *)shadow_cell(&shadow, indexes[next], sizeof *values) += values[next];
  }
  for (int round = 0; round < 20; round++) {
    uint64_t first = indexes[below(CELLS)], end = indexes[below(CELLS)] + below(2), expected = 0;
    for (int next = 0; next < CELLS; next++)
      if (first <= indexes[next] && indexes[next] < end) {
        expected += values[next];
        values[next] = round % 4 ? values[next] : 0;
      }
    assert_int_equal(sum_of(&shadow, first, end), expected);
    if (round % 4 == 0)
      shadow_clear(&shadow, first, end, sizeof *values);
  }
  shadow_release(&shadow);
  assert_int_equal(memory_in_use(), 0);
}

static void *count_in_each_leaf(void *shadow) {
  for (uint64_t leaf = 0; leaf < CELLS; leaf++)
    ++*(_Atomic uint64_t *)shadow_cell(shadow, leaf * SHADOW_LEAF_CELLS, sizeof(uint64_t));
  return NULL;
}

static void threads_make_the_same_cells(void **state) {
  (void)state;
  struct shadow shadow = {0};
  pthread_t threads[THREADS];
  for (int next = 0; next < THREADS; next++)
    assert_int_equal(pthread_create(&threads[next], NULL, count_in_each_leaf, &shadow), 0);
  for (int next = 0; next < THREADS; next++)
    pthread_join(threads[next], NULL);
  assert_int_equal(sum_of(&shadow, 0, UINT64_MAX), THREADS * CELLS);
  shadow_release(&shadow);
}

static void a_cell_is_null_without_memory(void **state) {
  (void)state;
  struct shadow shadow = {0};
  size_t limit = memory_set_limit(sizeof(struct shadow_branch));
  assert_null(shadow_cell(&shadow, 7, 1));
  memory_set_limit(limit);
  assert_non_null(shadow_cell(&shadow, 7, 1));
  shadow_release(&shadow);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ranges_agree_with_a_list),
      cmocka_unit_test(threads_make_the_same_cells),
      cmocka_unit_test(a_cell_is_null_without_memory),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
