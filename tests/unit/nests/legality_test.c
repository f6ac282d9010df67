/* Compares the verdicts on changes to random nests with running those nests in both orders. */
#include "report/nests/legality.h"
#include "tests/unit/seeded.h"

enum { LOOPS = 3, TRIPS = 4, ROW = 16, ELEMENT = 8, NESTS = 1500, MOST_RUNS = 512 };
enum { KEY_LENGTH = 3 * LOOPS + 2 };

struct builder {
  struct profile profile;
  row_id nest;
  uint64_t parts;
};

static void add_part(struct builder *builder, enum mprof_part_kind kind, int depth,
                     struct linear start, struct linear extent) {
  row_id part =
      profile_add_nest_part(&builder->profile, (struct nest_part_row){.nest = builder->nest,
                                                                      .number = builder->parts++,
                                                                      .depth = (uint64_t)depth,
                                                                      .kind = kind,
                                                                      .start = start.constant,
                                                                      .extent = extent.constant});
  for (int outer = 0; outer < depth; outer++)
    profile_add_nest_step(
        &builder->profile,
        (struct nest_step_row){part, (uint64_t)outer, start.factors[outer], extent.factors[outer]});
}

/* a[x + 1][y] or the like, in one of two arrays. */
static void add_accesses(struct builder *builder, int depth, uint64_t count) {
  while (count--) {
    struct linear address = {
        .constant = (int64_t)(below(2) * ROW * ROW + below(2) * ROW + below(2)) * ELEMENT};
    address.factors[below((uint64_t)depth)] += (int64_t)ROW * ELEMENT;
    address.factors[below((uint64_t)depth)] += ELEMENT;
    add_part(builder, below(2) ? MPROF_PART_LOAD : MPROF_PART_STORE, depth, address,
             (struct linear){.constant = ELEMENT});
  }
}

/* From 0 or from an outer counter, to the end or to that counter. */
static void add_loop(struct builder *builder, int depth) {
  struct linear start = {0}, extent = {.constant = TRIPS};
  uint64_t shape = depth ? below(4) : 0, outer = depth ? below((uint64_t)depth) : 0;
  if (shape == 1) {
    start.factors[outer] = 1;
    extent.factors[outer] = -1;
  } else if (shape == 2) {
    extent = (struct linear){0};
    extent.factors[outer] = 1;
  }
  add_part(builder, MPROF_PART_LOOP, depth, start, extent);
  add_accesses(builder, depth + 1, depth == LOOPS - 1 ? 2 : !below(4));
  if (depth == LOOPS - 1)
    return;
  add_loop(builder, depth + 1);
  add_accesses(builder, depth + 1, !below(4));
}

static struct change any_change(const struct part *inner) {
  struct change change = no_change(inner);
  change.top = (int)below(LOOPS - 1);
  if (!below(3)) {
    change.tiles[LOOPS - 2] = change.tiles[LOOPS - 1] = 2;
    return change;
  }
  for (int at = change.top; at < LOOPS; at++) {
    int other = at + (int)below((uint64_t)(LOOPS - at)), own = change.order[at];
    change.order[at] = change.order[other];
    change.order[other] = own;
  }
  return change;
}

/* The runs of accesses in their first order, each with a key that sorts into the changed one. */
struct runs {
  const struct change *change;
  struct point point;
  int count;
  struct run {
    int64_t address, key[KEY_LENGTH];
    bool is_store, is_in_band;
  } at[MOST_RUNS];
};

static void note_run(struct runs *runs, const struct part *access) {
  const struct change *change = runs->change;
  const int64_t *counters = runs->point.counters;
  struct run *run = &runs->at[runs->count++];
  *run = (struct run){.address = value_at(&access->start, &runs->point),
                      .is_store = access->kind == MPROF_PART_STORE,
                      .is_in_band = access->depth > change->top};
  struct unit unit = {0};
  int64_t *key = run->key, number = 0;
  while (run->is_in_band && next_unit(change, &unit) && unit.end <= access)
    number++;
  for (int depth = 0; depth < change->top; depth++)
    *key++ = counters[depth];
  *key++ = number;
  for (int depth = change->top; unit.is_changed && depth < LOOPS; depth++)
    *key++ = change->tiles[depth] ? counters[depth] / change->tiles[depth] : 0;
  for (int at = change->top; at < access->depth; at++)
    *key++ = counters[unit.is_changed ? change->order[at] : at];
}

static void run_loop(struct runs *runs, const struct part *loop) {
  int64_t first = value_at(&loop->start, &runs->point),
          trips = value_at(&loop->extent, &runs->point);
  for (int64_t counter = first; counter < first + trips; counter++) {
    runs->point.counters[loop->depth] = counter;
    for (const struct part *part = loop + 1; part < loop->end; part = part->end)
      if (is_access(part))
        note_run(runs, part);
      else
        run_loop(runs, part);
  }
}

static bool comes_before(const struct run *a, const struct run *b) {
  int at = 0;
  while (at < KEY_LENGTH && a->key[at] == b->key[at])
    at++;
  return at < KEY_LENGTH && a->key[at] < b->key[at];
}

static bool reverses_a_dependence(const struct nest *nest, const struct change *change) {
  static struct runs runs;
  runs = (struct runs){.change = change};
  run_loop(&runs, nest->parts);
  for (const struct run *early = runs.at; early < runs.at + runs.count; early++)
    for (const struct run *late = early + 1; late < runs.at + runs.count; late++)
      if (early->address == late->address && (early->is_store || late->is_store) &&
          early->is_in_band && late->is_in_band && comes_before(late, early))
        return true;
  return false;
}

static void what_is_called_legal_is_and_little_else(void **state) {
  (void)state;
  static struct nest nest;
  static struct prover prover;
  int harmless = 0, allowed = 0, harmful = 0;
  for (int round = 0; round < NESTS; round++) {
    struct builder builder = {0};
    builder.nest = profile_add_nest(&builder.profile, (struct nest_row){0});
    add_loop(&builder, 0);
    assert_true(nest_load(&nest, &builder.profile, builder.nest));
    const struct part *inner = nest.parts;
    while (inner->kind != MPROF_PART_LOOP || inner->depth < LOOPS - 1)
      inner++;
    struct change change = any_change(inner);
    prover.systems_left = UINT64_MAX;
    bool is_legal = conditions_of(&change, &prover).legality == LEGAL;
    bool is_harmful = reverses_a_dependence(&nest, &change);
    assert_false(is_legal && is_harmful);
    harmful += is_harmful;
    /* Tiles of one size may happen to keep an order that others would not. */
    harmless += !is_harmful && !is_tiling(&change);
    allowed += is_legal && !is_tiling(&change);
    profile_release(&builder.profile);
  }
  assert_true(harmful > NESTS / 10 && harmless > NESTS / 10);
  assert_true(allowed >= harmless - harmless / 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(what_is_called_legal_is_and_little_else)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
