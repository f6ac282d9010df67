/* The choice of lines, and the caches that follow them, beside a plain list. */
#include "runtime/analyses/explain/recent_lines.h"
#include "runtime/analyses/explain/watched_level.h"
#include "runtime/reuse/stack.h"
#include "simulator/line_sample.h"
#include "tests/unit/seeded.h"

enum { LINES = 4096, NEVER = 0 };

/* Newest first. */
struct list {
  uint32_t count;
  uint64_t lines[LINES];
};

/* Returns the depth that the line had, from 1. */
static uint32_t move_to_front(struct list *list, uint64_t line) {
  uint32_t at = 0;
  while (at < list->count && list->lines[at] != line)
    at++;
  bool is_new = at == list->count;
  list->count += is_new;
  memmove(list->lines + 1, list->lines, at * sizeof line);
  list->lines[0] = line;
  return is_new ? NEVER : at + 1;
}

static void keep_sample(struct list *list, uint64_t period) {
  uint32_t kept = 0;
  for (uint32_t at = 0; at < list->count; at++)
    if (sample_has(period, list->lines[at]))
      list->lines[kept++] = list->lines[at];
  list->count = kept;
}

static void whole_groups_have_their_exact_share(void **state) {
  (void)state;
  for (uint64_t period = 1; period <= SAMPLE_GROUP_LINES; period *= 2) {
    uint64_t first = below(UINT64_C(1) << 35) * SAMPLE_GROUP_LINES, count = 0;
    for (uint64_t line = first; line < first + LINES; line++) {
      count += sample_has(period, line);
      assert_true(sample_has(period, line) || !sample_has(2 * period, line));
    }
    assert_int_equal(count, LINES / period);
  }
}

/* Of 2^16 lines, 1,024 are expected, with a standard deviation of 32. */
static void no_stride_falls_in_step(void **state) {
  (void)state;
  for (uint64_t stride = 1; stride < 1 << 20; stride += 1 + stride / 3) {
    const uint64_t strides[] = {stride, UINT64_C(1) << stride % 24};
    for (size_t which = 0; which < COUNT_OF(strides); which++) {
      uint64_t count = 0;
      for (uint64_t index = 0; index < 1 << 16; index++)
        count += sample_has(64, 0x1555555555 + index * strides[which]);
      assert_in_range(count, 1024 - 5 * 32, 1024 + 5 * 32);
    }
  }
}

static void searching_agrees_with_trying_each(void **state) {
  (void)state;
  for (int round = 0; round < 20000; round++) {
    uint64_t period = UINT64_C(1) << below(10), line = below(UINT64_C(1) << 41), count = below(200),
             expected = 0;
    while (expected < count && !sample_has(period, line + expected))
      expected++;
    assert_int_equal(sample_distance(period, line, count), expected);
  }
}

static void recent_lines_are_the_newest_of_a_list(void **state) {
  (void)state;
  static struct list list;
  for (uint32_t room = 1; room < 1000; room *= 3) {
    struct recent_lines recent;
    assert_true(recent_lines_start(&recent, room));
    for (uint64_t step = 0, line = 0; step < 30000; step++) {
      if (step % 10000 == 0) {
        recent_lines_clear(&recent);
        list.count = 0;
      }
      line = wander(line, 2 * room + 1);
      uint32_t depth = move_to_front(&list, line);
      assert_int_equal(recent_lines_access(&recent, line), depth != NEVER && depth <= room);
    }
    recent_lines_release(&recent);
  }
}

static void thin_out(struct watched_level *level, struct lru_stack *stack, uint64_t period) {
  const struct watched_line *each;
  for (size_t position = 0; (each = watched_level_next(level, &position));)
    if (!sample_has(period, each->number))
      stack_forget(stack, each->id);
  assert_true(watched_level_thin_out(level, period));
}

/* After each thinning, the ideal cache may lack lines until it has been filled again. */
static void a_thinned_level_follows_the_lines_that_are_left(void **state) {
  (void)state;
  enum { ROOM = 1024, STEPS = 30000, SETTLED = STEPS / 2 };
  static struct list list;
  struct watched_level level;
  struct lru_stack stack = {0};
  watched_level_start(&level, &(struct geometry){.size = ROOM * 64, .write_allocate = true}, 64, 1);
  assert_true(stack_start(&stack, 1024));
  for (uint64_t period = 1; period <= 32; period *= 2) {
    thin_out(&level, &stack, period);
    keep_sample(&list, period);
    assert_int_equal(level.count, list.count);
    for (uint64_t step = 0; step < STEPS; step++) {
      /* More and more lines, so that the ids of dropped ones are used again. */
      uint64_t line = below(LINES / 2 * period);
      if (!sample_has(period, line))
        continue;
      struct watched_line *found = watched_level_reach(&level, line);
      uint32_t expected = move_to_front(&list, line), depth = 0;
      assert_true(stack_touch(&stack, found->id, 0, &depth));
      assert_int_equal(depth, expected == NEVER ? STACK_COLD : expected);
      enum cause cause = ideal_access(&level.ideal, &found->line, false);
      assert_int_equal(cause == CAUSE_COLD, expected == NEVER);
      if (step >= SETTLED && expected != NEVER)
        assert_int_equal(cause, expected <= ROOM / period ? CAUSE_CONFLICT : CAUSE_CAPACITY);
    }
  }
  watched_level_release(&level);
  stack_release(&stack);
  assert_int_equal(memory_in_use(), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(whole_groups_have_their_exact_share),
      cmocka_unit_test(no_stride_falls_in_step),
      cmocka_unit_test(searching_agrees_with_trying_each),
      cmocka_unit_test(recent_lines_are_the_newest_of_a_list),
      cmocka_unit_test(a_thinned_level_follows_the_lines_that_are_left)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
