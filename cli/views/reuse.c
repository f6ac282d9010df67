/* Miss ratios from reuse distances. An access misses a fully associative LRU cache if it is a first
 * use, or if it needs a larger one. */
#include "cli/views/views.h"

#include "cli/output.h"
#include "report/figures.h"
#include "support/sort.h"

#include <stdlib.h>

#define RATIO "miss_ratio_"

enum { SMALLEST_SIZE = 4 << 10, LARGEST_SHIFT = 40 };

/* The rows of one scope, which is the program, a loop or an object, smallest size first. */
struct curve {
  const struct reuse_row *first, *end;
  uint64_t accesses;
};

static int compare_reuse(const void *a, const void *b) {
  const struct reuse_row *left = a, *right = b;
  if (left->object != right->object)
    return compare_u64(left->object, right->object);
  return left->loop != right->loop ? compare_u64(left->loop, right->loop)
                                   : compare_u64(left->bytes, right->bytes);
}

static uint64_t misses_at(struct curve curve, uint64_t size) {
  uint64_t misses = 0;
  for (const struct reuse_row *row = curve.first; row < curve.end; row++)
    if (!row->bytes || row->bytes > size)
      misses += row->accesses;
  return misses;
}

static json_t *scope_row(const struct profile *profile, struct curve curve) {
  json_t *row = json_object();
  const char *scope = curve.first->loop ? "loop" : "program";
  set_value(row, "scope", json_string(curve.first->object ? "object" : scope));
  set_value(row, "loop", reference_value(profile, TABLE_loops, curve.first->loop));
  set_value(row, "object", reference_value(profile, TABLE_objects, curve.first->object));
  set_count(row, "accesses", curve.accesses);
  return row;
}

typedef void curve_adder(struct row_sink *sink, const struct profile *profile, struct curve curve,
                         uint64_t largest);

static void add_curves(const struct profile *profile, struct row_sink *sink, curve_adder *add) {
  size_t count = profile_reuse_count(profile);
  struct reuse_row *sorted = allocate(count, sizeof *sorted), *end = sorted + count;
  uint64_t largest = 0;
  for (row_id id = 1; id <= count; id++) {
    sorted[id - 1] = *profile_reuse(profile, id);
    largest = max_u64(largest, sorted[id - 1].bytes);
  }
  qsort(sorted, count, sizeof *sorted, compare_reuse);
  for (struct curve curve = {sorted, sorted, 0}; curve.first < end;) {
    for (; curve.end < end && curve.end->loop == curve.first->loop &&
           curve.end->object == curve.first->object;
         curve.end++)
      curve.accesses += curve.end->accesses;
    add(sink, profile, curve, min_u64(largest, UINT64_C(1) << LARGEST_SHIFT));
    curve = (struct curve){curve.end, curve.end, 0};
  }
  free(sorted);
}

/* One row, with each power of two until only first uses miss. */
static void add_ratios(struct row_sink *sink, const struct profile *profile, struct curve curve,
                       uint64_t largest) {
  if (!sink_wants_next(sink))
    return;
  json_t *row = scope_row(profile, curve);
  for (uint64_t size = SMALLEST_SIZE; size == SMALLEST_SIZE || size / 2 < largest; size *= 2) {
    char *key = format_string(RATIO "%s", figure_size(size).text);
    set_value(row, key, ratio_value(misses_at(curve, size), curve.accesses));
    free(key);
  }
  set_value(row, RATIO "unbounded", ratio_value(misses_at(curve, UINT64_MAX), curve.accesses));
  sink->take(sink, row);
}

/* A row for each size at which the ratio falls. */
static void add_points(struct row_sink *sink, const struct profile *profile, struct curve curve,
                       uint64_t largest) {
  (void)largest;
  uint64_t misses = curve.accesses;
  for (const struct reuse_row *point = curve.first; point < curve.end; point++) {
    misses -= point->bytes ? point->accesses : 0;
    if (!sink_wants_next(sink))
      continue;
    json_t *row = scope_row(profile, curve);
    set_count(row, "bytes", point->bytes);
    set_count(row, "misses", misses);
    set_value(row, "miss_ratio", ratio_value(misses, curve.accesses));
    sink->take(sink, row);
  }
}

static void offer_ratios(const struct profile *profile, struct row_sink *sink) {
  add_curves(profile, sink, add_ratios);
}

static void offer_points(const struct profile *profile, struct row_sink *sink) {
  add_curves(profile, sink, add_points);
}

const struct view reuse_views[] = {
    {.name = "reuse",
     .help = "The miss ratio against cache size, for the program and each loop and object.",
     .analysis = "reuse",
     .make = offer_ratios,
     .tables = TABLE_BIT(reuse),
     .order = "accesses",
     .columns = (const struct shown[]){{"accesses", AS_VALUE, NULL},
                                       {RATIO "4K", AS_PERCENT, "4K"},
                                       {RATIO "32K", AS_PERCENT, "32K"},
                                       {RATIO "256K", AS_PERCENT, "256K"},
                                       {RATIO "1M", AS_PERCENT, "1M"},
                                       {RATIO "8M", AS_PERCENT, "8M"},
                                       {RATIO "64M", AS_PERCENT, "64M"},
                                       {RATIO "512M", AS_PERCENT, "512M"},
                                       {RATIO "unbounded", AS_PERCENT, "cold"},
                                       {"scope", AS_VALUE, NULL},
                                       {"loop", AS_VALUE, NULL},
                                       {"object", AS_NAME, NULL},
                                       {0}},
     .remark = "Miss ratios of a fully associative LRU cache; `report curve` has every size."},
    {.name = "curve",
     .help = "The same, with a row for each size at which the ratio falls.",
     .analysis = "reuse",
     .make = offer_points,
     .tables = TABLE_BIT(reuse),
     .columns = (const struct shown[]){{"bytes", AS_BYTES, "size"},
                                       {"misses", AS_VALUE, NULL},
                                       {"miss_ratio", AS_PERCENT, "ratio"},
                                       {"scope", AS_VALUE, NULL},
                                       {"loop", AS_VALUE, NULL},
                                       {"object", AS_NAME, NULL},
                                       {0}}},
    {0},
};
