#include "simulator/tlb.h"
#include "tests/unit/seeded.h"

enum { PAGES = 200, MOST_SETS = 12, MOST_TRIED_WAYS = 9 };

/* A page is held if fewer pages of its set than there are ways have been used since it was. */
static bool model_misses(uint64_t used[PAGES], struct tlb_level shape, uint64_t page) {
  static uint64_t now;
  uint32_t newer = 0;
  for (uint64_t other = page % shape.sets; other < PAGES; other += shape.sets)
    newer += used[other] > used[page];
  bool missed = !used[page] || newer >= shape.ways;
  used[page] = ++now;
  return missed;
}

static void misses_agree_with_times_of_use(void **state) {
  (void)state;
  for (uint32_t sets = 1; sets <= MOST_SETS; sets++)
    for (uint32_t ways = 1; ways <= MOST_TRIED_WAYS; ways++) {
      struct tlb_level level = {test_calloc((size_t)sets * ways, sizeof *level.tags), sets, ways};
      uint64_t used[PAGES] = {0};
      for (uint64_t access = 0, first = 0; access < 2000; access++) {
        first = wander(first, PAGES - 2);
        uint64_t last = first + (below(8) ? 0 : 1 + below(2));
        bool expected = false;
        for (uint64_t page = first; page <= last; page++)
          expected |= model_misses(used, level, page);
        assert_int_equal(tlb_misses(level, first, last), expected);
      }
      test_free(level.tags);
    }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(misses_agree_with_times_of_use)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
