#include "runtime/reuse/scale.h"
#include "runtime/reuse/stack.h"
#include "tests/unit/seeded.h"

enum { MOST_LINES = 3000, LEAST_CAPACITY = 1024 };

struct list {
  uint32_t count, lines[MOST_LINES];
};

static uint32_t move_to_front(struct list *list, uint32_t line) {
  uint32_t at = 0;
  while (at < list->count && list->lines[at] != line)
    at++;
  bool is_new = at == list->count;
  list->count += is_new;
  memmove(list->lines + 1, list->lines, at * sizeof line);
  list->lines[0] = line;
  return is_new ? STACK_COLD : at + 1;
}

/* Long enough to renumber the stamps several times. */
static void check_stream(uint32_t lines, uint32_t near, int accesses) {
  static struct list list;
  list.count = 0;
  struct lru_stack stack = {0};
  assert_true(stack_start(&stack, LEAST_CAPACITY));
  for (uint32_t line = 0, depth; accesses; accesses--) {
    line = wander(line, lines);
    uint32_t expected = move_to_front(&list, line);
    assert_true(stack_touch(&stack, line + (line % 2 ? 0 : UINT64_C(1) << 40), near, &depth));
    assert_in_range(depth, expected, max_u64(expected, near));
  }
  stack_release(&stack);
  assert_int_equal(memory_in_use(), 0);
}

static void depths_agree_with_a_list(void **state) {
  (void)state;
  check_stream(1, 0, 5000);
  check_stream(70, 0, 100000);
  check_stream(700, 64, 100000);
  check_stream(MOST_LINES, 1, 150000);
}

/* In sweeps that turn round, the nth line after a turn has n - 1 above it. */
static void sweeps_reach_every_level_of_the_tree(void **state) {
  (void)state;
  enum { LINES = 300000 };
  struct lru_stack stack = {0};
  assert_true(stack_start(&stack, LEAST_CAPACITY));
  for (int sweep = 0; sweep < 4; sweep++)
    for (uint32_t nth = 1, depth = 0; nth <= LINES; nth++) {
      assert_true(stack_touch(&stack, sweep % 2 ? LINES + 1 - nth : nth, 0, &depth));
      assert_int_equal(depth, sweep ? nth : STACK_COLD);
    }
  stack_release(&stack);
}

static void lack_of_memory_is_reported(void **state) {
  (void)state;
  struct lru_stack stack = {0};
  assert_true(stack_start(&stack, LEAST_CAPACITY));
  size_t limit = memory_set_limit(1 << 20);
  uint32_t line = 0, depth;
  while (stack_touch(&stack, line, 0, &depth))
    assert_in_range(line++, 0, (1 << 20) / sizeof line);
  memory_set_limit(limit);
  stack_release(&stack);
  assert_int_equal(memory_in_use(), 0);
}

static void each_size_is_in_the_first_bin_that_holds_it(void **state) {
  (void)state;
  const uint64_t first[] = {0, 4096, 5120, 6144, 7168, 8192, 10240};
  for (unsigned bin = 0; bin < COUNT_OF(first); bin++)
    assert_int_equal(size_of_bin(bin), first[bin]);
  assert_int_equal(bin_of_size(1), BIN_SMALLEST);
  for (unsigned bin = BIN_SMALLEST; bin + 1 < BIN_COUNT; bin++) {
    assert_int_equal(bin_of_size(size_of_bin(bin)), bin);
    assert_int_equal(bin_of_size(size_of_bin(bin) + 1), bin + 1);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(depths_agree_with_a_list),
      cmocka_unit_test(sweeps_reach_every_level_of_the_tree),
      cmocka_unit_test(lack_of_memory_is_reported),
      cmocka_unit_test(each_size_is_in_the_first_bin_that_holds_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
