#include "runtime/analyses/patterns/kinds.h"
#include "runtime/analyses/patterns/strides.h"
#include "tests/unit/seeded.h"

enum { MOST_VALUES = 1 << 15, LOOPS = 3 };

struct values {
  size_t count, runs;
  uint64_t of[MOST_VALUES];
};

static void expand(void *context, const struct run *run) {
  struct values *values = context;
  values->runs++;
  for (uint64_t index = 0; index < run_length(run); index++) {
    uint64_t value = run->first, rest = index;
    for (unsigned level = 0; level < run->depth; rest /= run->of[level++].count)
      value += rest % run->of[level].count * run->of[level].step;
    assert_true(values->count < MOST_VALUES);
    values->of[values->count++] = value;
  }
}

static void compress(const struct values *values, struct run_sink sink) {
  struct stretch stretch = {0};
  struct open_runs open = {0};
  for (size_t index = 0; index < values->count; index++)
    if (!stretch_extend(&stretch, values->of[index]))
      runs_break(&stretch, &open, values->of[index], sink);
  runs_finish(&stretch, &open, sink);
}

/* Returns how many runs the values made. */
static size_t check_round_trip(const struct values *values) {
  static struct values back;
  back.count = back.runs = 0;
  compress(values, (struct run_sink){expand, &back});
  assert_int_equal(back.count, values->count);
  assert_memory_equal(back.of, values->of, values->count * sizeof *values->of);
  return back.runs;
}

/* Small ranges make neighbours join by chance, which is where mistakes hide. */
static struct run random_run(uint64_t range, unsigned least_depth) {
  struct run run = {below(range), least_depth + below(RUN_DEPTH + 1 - least_depth), {{0}}};
  for (unsigned level = 0; level < run.depth; level++)
    run.of[level] = (struct repetition){below(range) - range / 2, 2 + below(3)};
  return run;
}

static void any_stream_comes_back(void **state) {
  (void)state;
  static struct values values;
  for (int round = 0; round < 2000; round++) {
    values.count = 0;
    for (uint64_t runs = below(30); runs; runs--) {
      struct run run = random_run(round % 3 ? 2U + round % 5 : UINT64_MAX, 0);
      run.depth = below(2) ? run.depth : 0;
      expand(&values, &run);
    }
    check_round_trip(&values);
  }
}

static void a_nest_of_loops_is_one_run(void **state) {
  (void)state;
  static struct values values;
  for (int round = 0; round < 1000; round++) {
    struct run run = random_run(UINT64_MAX, 1);
    values.count = 0;
    expand(&values, &run);
    assert_int_equal(check_round_trip(&values), 1);
  }
}

static void check_pattern(const struct run *runs, size_t count, const char *kind,
                          const char *description) {
  static struct values values;
  values.count = 0;
  for (size_t index = 0; index < count; index++)
    expand(&values, &runs[index]);
  struct run_tally tally = {.size = 8};
  compress(&values, (struct run_sink){tally_take, &tally});
  struct text text = {0};
  tally_print(&tally, &text);
  assert_string_equal(text_string(&text), description);
  assert_string_equal(pattern_name(tally_kind(&tally)), kind);
  assert_int_equal(tally_accesses(&tally), values.count);
  text_release(&text);
}

#define CHECK_PATTERN(kind, description, ...)                                                      \
  check_pattern((struct run[]){__VA_ARGS__}, COUNT_OF(((struct run[]){__VA_ARGS__})), kind,        \
                description)

static void runs_are_named_and_spelled_out(void **state) {
  (void)state;
  CHECK_PATTERN("fixed", "0x10", {.first = 16});
  CHECK_PATTERN("fixed", "0x10: 9 times", {16, 1, {{0, 9}}});
  CHECK_PATTERN("sequential", "0x800: 9 by -8, 3 times", {0x800, 2, {{-8, 9}, {0, 3}}});
  CHECK_PATTERN("strided", "0x10: 100 by +64", {16, 1, {{64, 100}}});
  CHECK_PATTERN("sequential-strided", "0x10: 2 by +8, 5 by +64", {16, 2, {{8, 2}, {64, 5}}});
  CHECK_PATTERN("sequential", "0x10: 4 by +8, 2 by +640", {16, 2, {{8, 4}, {640, 2}}});
  CHECK_PATTERN("irregular", "4 irregular; 0x400: 3 by +8", {.first = 1}, {.first = 20},
                {.first = 300}, {.first = 7}, {0x400, 1, {{8, 3}}});
  CHECK_PATTERN("sequential", "0x1; 0x100: 5 by +8; 0x2; ...", {.first = 1}, {0x100, 1, {{8, 5}}},
                {.first = 2}, {0x200, 1, {{8, 6}}});
}

/* A nest in which one site skips some iterations, strays at times, and may run twice in one. */
struct nest {
  struct loop_position loops[LOOPS];
  struct stride strides[LOOPS];
  int64_t bytes[LOOPS];
  uint64_t noise; /* in percent */
  uint64_t steps[LOOPS], regular[LOOPS];
};

/* Returns the first address that it accessed, or 0. */
static uint64_t run_loops(struct nest *nest, int level, uint64_t address) {
  if (level < 0) {
    if (below(100) < nest->noise)
      address = below(2) * (1 + below(1 << 30));
    for (uint64_t times = address ? 1 + below(2) : 0, extra = 0; extra < times; extra++)
      strides_add(nest->strides, LOOPS, address + extra);
    return address;
  }
  uint64_t first = 0, previous = 0, previous_trip = 0;
  position_enter(&nest->loops[level]);
  for (uint64_t trip = 0, trips = 1 + below(12); trip < trips; trip++) {
    if (trip)
      position_iterate(&nest->loops[level]);
    uint64_t accessed = run_loops(nest, level - 1, address + trip * nest->bytes[level]);
    if (!accessed)
      continue;
    nest->steps[level] += previous != 0;
    nest->regular[level] +=
        previous && accessed - previous == (trip - previous_trip) * nest->bytes[level];
    first = first ? first : accessed;
    previous = accessed;
    previous_trip = trip;
  }
  position_enter(&nest->loops[level]);
  return first;
}

static void strides_agree_with_the_nest(void **state) {
  (void)state;
  for (int round = 0; round < 90; round++) {
    struct nest nest = {.noise = (uint64_t[]){0, 5, 100}[round % 3]};
    for (int level = 0; level < LOOPS; level++) {
      nest.strides[level].loop = &nest.loops[level];
      nest.bytes[level] = (int64_t)below(2000) - 1000;
    }
    for (int entry = 0; entry < 20; entry++)
      run_loops(&nest, LOOPS - 1, 1 << 20);
    for (int level = 0; level < LOOPS; level++) {
      const struct stride *stride = &nest.strides[level];
      assert_int_equal(stride_steps(stride), nest.steps[level]);
      assert_int_equal(stride_is_usual(stride), nest.noise < 100);
      if (!stride_is_usual(stride))
        continue;
      assert_int_equal(stride->bytes, nest.bytes[level]);
      assert_in_range(stride->agreeing, nest.noise ? 0 : nest.steps[level], nest.regular[level]);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_stream_comes_back),
      cmocka_unit_test(a_nest_of_loops_is_one_run),
      cmocka_unit_test(runs_are_named_and_spelled_out),
      cmocka_unit_test(strides_agree_with_the_nest),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
