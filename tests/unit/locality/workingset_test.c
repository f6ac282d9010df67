/* The model keeps every access, and counts the units of any stretch of them afresh. */
#include "runtime/analyses/workingset/unit_sets.h"
#include "tests/unit/seeded.h"

enum { BYTES = 1 << 14, PAGE_SHIFT = 7, EVENTS = 3000, DEEPEST = 20, WIDEST = 40 };

struct model {
  uint64_t unit;
  size_t count, depth;
  size_t entered[DEEPEST]; /* how many accesses came before each open entry */
  struct access {
    uint64_t address, size, instruction;
    bool is_store;
  } accesses[EVENTS];
};

static uint64_t count_units(const struct model *model, size_t first, size_t end,
                            enum access_kind kind, uint64_t unit) {
  bool seen[BYTES + WIDEST] = {0};
  uint64_t units = 0;
  for (const struct access *it = model->accesses + first; it < model->accesses + end; it++) {
    if (kind != ACCESS_EITHER && it->is_store != (kind == ACCESS_WRITTEN))
      continue;
    for (uint64_t at = it->address / unit; at <= (it->address + it->size - 1) / unit; at++) {
      units += !seen[at];
      seen[at] = true;
    }
  }
  return units;
}

static void add_access(struct model *model, struct unit_sets *sets, uint64_t instruction) {
  uint64_t previous = model->count ? model->accesses[model->count - 1].address : 0;
  struct access it = {wander(previous, BYTES), 1 + below(WIDEST), instruction, below(2)};
  model->accesses[model->count++] = it;
  assert_true(unit_sets_add(sets, it.address, it.size, it.is_store, instruction));
}

static void leave(struct model *model, struct unit_sets *sets) {
  const struct entry *entry = unit_sets_leave(sets);
  size_t first = model->entered[--model->depth];
  for (int kind = 0; kind < ACCESS_KINDS; kind++)
    assert_int_equal(entry->balance[kind],
                     count_units(model, first, model->count, kind, model->unit));
}

static uint64_t bytes_of_pages(const struct profile *profile, row_id interval) {
  uint64_t bytes = 0;
  for (row_id id = 1; id <= profile_page_range_count(profile); id++)
    if (profile_page_range(profile, id)->interval == interval)
      bytes += profile_page_range(profile, id)->bytes;
  return bytes;
}

static void check_timeline(const struct model *model, const struct timeline *timeline) {
  struct profile profile = {0};
  timeline_collect(timeline, &profile, model->unit);
  size_t first = 0, end = 0;
  for (row_id id = 1; id <= profile_interval_count(&profile); id++, first = end) {
    const struct interval_row *row = profile_interval(&profile, id);
    assert_true(model->accesses[first].instruction >= row->start);
    while (end < model->count && model->accesses[end].instruction < row->start + timeline->length)
      end++;
    const uint64_t bytes[ACCESS_KINDS] = {row->read, row->written, row->either};
    for (int kind = 0; kind < ACCESS_KINDS; kind++)
      assert_int_equal(bytes[kind],
                       count_units(model, first, end, kind, model->unit) * model->unit);
    assert_int_equal(bytes_of_pages(&profile, id),
                     count_units(model, first, end, ACCESS_EITHER, 1 << PAGE_SHIFT) << PAGE_SHIFT);
  }
  assert_int_equal(end, model->count);
  if (!timeline->asked_length)
    assert_in_range(profile_interval_count(&profile), 1, TIMELINE_MOST_FITTED);
  profile_release(&profile);
}

static void check_stream(uint64_t unit, uint64_t interval, uint64_t longest_gap) {
  static struct model model;
  model = (struct model){.unit = unit};
  struct unit_sets sets = {.timeline = {.asked_length = interval, .page_shift = PAGE_SHIFT}};
  assert_true(unit_sets_start(&sets, unit));
  for (uint64_t event = 0, instruction = below(10000); event < EVENTS; event++) {
    uint64_t choice = below(1000);
    if (choice < 100 && model.depth < DEEPEST) {
      model.entered[model.depth++] = model.count;
      assert_true(unit_sets_enter(&sets, NULL, false));
    } else if (choice < 200 && model.depth) {
      leave(&model, &sets);
    } else if (choice == 200) {
      sets.now = max_u64(sets.now, UINT32_MAX - below(20)); /* time is about to run out */
    } else if (choice == 201 && event < EVENTS / 2) {
      unit_sets_forget(&sets);
      model = (struct model){.unit = unit, .depth = model.depth};
    } else {
      instruction += below(choice == 202 ? longest_gap : 30);
      add_access(&model, &sets, instruction);
    }
  }
  for (int kind = 0; kind < ACCESS_KINDS; kind++)
    assert_int_equal(unit_sets_total(&sets, kind), count_units(&model, 0, model.count, kind, unit));
  check_timeline(&model, &sets.timeline);
  timeline_clear(&sets.timeline);
  unit_sets_release(&sets);
  assert_int_equal(memory_in_use(), 0);
}

static void entries_and_steps_agree_with_the_model(void **state) {
  (void)state;
  for (int round = 0; round < 32; round++)
    check_stream(1 << round % 8, round % 3 ? 0 : 100 + below(1000), round < 24 ? 1000 : 1 << 24);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(entries_and_steps_agree_with_the_model)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
