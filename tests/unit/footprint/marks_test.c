/* Marks, and the bounds that windows are given from them, beside an array of flags. */
#include "runtime/analyses/footprint/marks.h"
#include "tests/unit/seeded.h"

enum { CHUNKS = 1 << 13 };

struct trial {
  struct marks marks;
  uint64_t base; /* just below the end of a leaf */
  bool expected[MARK_CODE][CHUNKS];
};

HOOK_SAFE static struct chunk_group *make_group(struct marks *marks, uint64_t index) {
  assert_non_null(shadow_make(&marks->plain_lines, index, sizeof(struct plain_lines)));
  return shadow_make(&marks->groups, index, sizeof(struct chunk_group));
}

static void add_stream(struct trial *trial, enum mark mark) {
  uint32_t shift = trial->marks.chunk_shift;
  uint64_t bytes = (uint64_t)CHUNKS << shift, size = 1 + below(64);
  uint64_t step = below(below(2) ? 2 * size : 500), first = below(bytes - size);
  uint64_t count = 1 + below(min_u64(300, step ? (bytes - size - first) / step + 1 : 3));
  for (uint64_t index = 0; index < count; index++)
    for (uint64_t byte = 0; byte < size; byte++)
      trial->expected[mark][(first + index * step + byte) >> shift] = true;
  struct mprof_stream up = {trial->base + first, (int64_t)step};
  struct mprof_stream down = {up.address + (count - 1) * step, -up.stride};
  marks_add_stream(&trial->marks, mark, below(2) ? up : down, size, count);
}

static void check_bounds(struct trial *trial, enum mark mark, uint64_t chunk) {
  uint32_t shift = trial->marks.chunk_shift;
  uint64_t address = trial->base + (chunk << shift);
  struct bounds bounds = marks_stretch(&trial->marks, mark, address);
  assert_int_equal(bounds.low <= address && address < bounds.high, trial->expected[mark][chunk]);
  if (bounds.low >= bounds.high)
    return;
  assert_true(bounds.low >= trial->base && (bounds.high - trial->base) >> shift <= CHUNKS);
  assert_null(memchr(&trial->expected[mark][(bounds.low - trial->base) >> shift], false,
                     (bounds.high - bounds.low) >> shift));
}

static void marks_agree(void **state) {
  (void)state;
  for (unsigned round = 0; round < 21; round++) {
    struct trial trial = {.marks = {.chunk_shift = round % 7, .make_group = make_group}};
    trial.base = (UINT64_C(1) << 40) - ((uint64_t)CHUNKS / 2 << trial.marks.chunk_shift);
    for (unsigned step = 0; step < 200; step++) {
      enum mark mark = (enum mark)below(MARK_CODE);
      add_stream(&trial, mark);
      for (unsigned look = 0; look < 20; look++)
        check_bounds(&trial, mark, below(CHUNKS));
    }
    for (uint64_t chunk = 0; chunk < CHUNKS; chunk++) {
      check_bounds(&trial, MARK_LOAD, chunk);
      check_bounds(&trial, MARK_STORE, chunk);
    }
    shadow_release(&trial.marks.groups);
    shadow_release(&trial.marks.plain_lines);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(marks_agree)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
