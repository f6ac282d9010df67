#include "report/nests/nest.h"

#include "simulator/level.h"

/* Within these, no sum of products overflows. */
#define LARGEST_ADDRESS (INT64_C(1) << 56)
#define LARGEST_COUNTER (INT64_C(1) << 40)

static bool find_range(const struct linear *function, const struct part *part, int64_t limit,
                       struct interval *range) {
  __int128 low = function->constant, high = low;
  for (int depth = 0; depth < part->depth; depth++) {
    __int128 factor = function->factors[depth];
    struct interval counter = part->loops[depth]->range;
    if (factor < -LARGEST_COUNTER || factor > LARGEST_COUNTER)
      return false;
    low += factor * (factor < 0 ? counter.high : counter.low);
    high += factor * (factor < 0 ? counter.low : counter.high);
  }
  *range = (struct interval){(int64_t)low, (int64_t)high};
  return low >= -limit && high <= limit && magnitude(function->constant) <= LARGEST_ADDRESS;
}

static bool measure(struct part *part) {
  int64_t limit = part->kind == MPROF_PART_LOOP ? LARGEST_COUNTER : LARGEST_ADDRESS;
  struct interval start, extent, end;
  if ((part->depth && is_irregular(part->loops[part->depth - 1])) ||
      !find_range(&part->start, part, limit, &start) ||
      !find_range(&part->extent, part, LARGEST_COUNTER, &extent) || extent.high < 1)
    return false;
  struct linear last = part->start;
  last.constant += part->extent.constant - 1;
  for (int depth = 0; depth < part->depth; depth++)
    last.factors[depth] += part->extent.factors[depth];
  bool is_known = find_range(&last, part, limit, &end);
  part->range = (struct interval){start.low, end.high};
  bool has_one_size = extent.low == part->extent.constant && extent.high == extent.low;
  return is_known && start.low <= end.high && (part->kind == MPROF_PART_LOOP || has_one_size);
}

static void read_part(struct part *part, const struct profile *profile, row_id id) {
  const struct nest_part_row *row = profile_nest_part(profile, id);
  *part = (struct part){.kind = (enum mprof_part_kind)row->kind,
                        .flags = (uint32_t)row->flags,
                        .depth = (int)row->depth,
                        .latency = row->latency,
                        .place = row->place,
                        .name = row->name,
                        .start.constant = row->start,
                        .extent.constant = row->extent,
                        .end = part + 1,
                        .array = part};
  for (int depth = 0; depth < part->depth; depth++) {
    struct nest_step_row key = {.part = id, .depth = (uint64_t)depth};
    const struct nest_step_row *step =
        profile_nest_step(profile, profile_find_nest_step(profile, key));
    part->start.factors[depth] = step->start;
    part->extent.factors[depth] = step->extent;
  }
}

static void find_arrays(struct nest *nest) {
  for (struct part *part = nest->parts; part < nest->parts + nest->count; part++)
    for (const struct part *before = NULL; is_linear_access(part) && before != part->array;) {
      before = part->array;
      FOR_EACH_WITHIN (other, nest->parts)
        if (is_linear_access(other) && other->range.high >= part->array->range.low &&
            (other->range.low < part->array->range.low ||
             (other->range.low == part->array->range.low && other < part->array)))
          part->array = other;
    }
}

bool nest_load(struct nest *nest, const struct profile *profile, row_id id) {
  struct part *open[DEEPEST];
  uint64_t open_count = 0;
  for (nest->count = 0; nest->count < MPROF_MOST_NEST_PARTS; nest->count++) {
    struct nest_part_row key = {.nest = id, .number = (uint64_t)nest->count};
    row_id found = profile_find_nest_part(profile, key);
    if (!found)
      break;
    const struct nest_part_row *row = profile_nest_part(profile, found);
    if (row->kind > MPROF_PART_SCALAR || row->depth > open_count || !row->depth != !nest->count ||
        (row->kind == MPROF_PART_LOOP && row->depth == DEEPEST))
      return false;
    struct part *part = &nest->parts[nest->count];
    read_part(part, profile, found);
    open_count = row->depth;
    if (part->kind == MPROF_PART_LOOP)
      open[open_count++] = part;
    for (uint64_t depth = 0; depth < open_count; depth++) {
      part->loops[depth] = open[depth];
      open[depth]->end = part + 1;
    }
    if (part->kind != MPROF_PART_SCALAR && (is_irregular(part) || !measure(part)))
      part->flags |= MPROF_PART_IRREGULAR;
  }
  if (!nest->count || nest->parts->kind != MPROF_PART_LOOP)
    return false;
  find_arrays(nest);
  return true;
}

struct linear lower_bound(const struct part *loop) {
  struct linear bound = {.constant = -loop->start.constant};
  for (int depth = 0; depth < loop->depth; depth++)
    bound.factors[depth] = -loop->start.factors[depth];
  bound.factors[loop->depth] = 1;
  return bound;
}

struct linear upper_bound(const struct part *loop) {
  struct linear bound = {.constant = loop->start.constant + loop->extent.constant - 1};
  for (int depth = 0; depth < loop->depth; depth++)
    bound.factors[depth] = loop->start.factors[depth] + loop->extent.factors[depth];
  bound.factors[loop->depth] = -1;
  return bound;
}

struct change no_change(const struct part *inner) {
  struct change change = {.inner = inner, .top = inner->depth + 1};
  for (int depth = 0; depth < DEEPEST; depth++)
    change.order[depth] = depth;
  return change;
}

bool is_tiling(const struct change *change) {
  for (int depth = 0; depth < DEEPEST; depth++)
    if (change->tiles[depth])
      return true;
  return false;
}

static bool repeats_earlier(const struct part *loop, const struct part *access) {
  FOR_EACH_PART (other, loop + 1, access) {
    bool is_same = is_linear_access(other) && other->depth == access->depth &&
                   magnitude(other->start.constant - access->start.constant) < USUAL_LINE;
    for (int depth = 0; is_same && depth < access->depth; depth++)
      is_same = other->start.factors[depth] == access->start.factors[depth];
    if (is_same)
      return true;
  }
  return false;
}

uint64_t bytes_stepped(const struct part *loop, int depth, uint64_t line) {
  uint64_t bytes = 0;
  FOR_EACH_WITHIN (part, loop)
    if (is_linear_access(part) && part->depth == loop->depth + 1 && !repeats_earlier(loop, part))
      bytes += min_u64(stride_of(part, depth), line);
  return bytes;
}

/* A loop beside the inner one follows it unless that would do harm. */
static bool follows(const struct change *change, const struct part *loop) {
  int last = loop->depth;
  return loop == change->inner ||
         (!is_irregular(loop) && bytes_stepped(loop, change->order[last], USUAL_LINE) <=
                                     bytes_stepped(loop, last, USUAL_LINE));
}

bool next_unit(const struct change *change, struct unit *unit) {
  const struct part *inner = change->inner, *top = inner->loops[change->top];
  const struct part *part = unit->end ? unit->end : top;
  /* Scalars and the headings of the band's loops are in no unit. */
  while (part < top->end && (part->kind == MPROF_PART_SCALAR ||
                             (part->depth < inner->depth && part == inner->loops[part->depth])))
    part++;
  if (part == top->end)
    return false;
  if (part->kind == MPROF_PART_LOOP && part->depth == inner->depth) {
    *unit = (struct unit){part, part + 1, part->end, follows(change, part)};
    return true;
  }
  *unit = (struct unit){part->loops[part->depth - 1], part, part->end, false};
  for (const struct part *next = part + 1;
       is_access(part) && next < top->end && is_access(next) && next->depth == part->depth; next++)
    unit->end = next->end;
  return true;
}
