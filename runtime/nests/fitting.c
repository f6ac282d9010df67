#include "runtime/nests/fitting.h"

#include "support/map.h"

/* A position in a loop is so many parts in WHOLE of the way through it. */
enum { WHOLE = 1 << 10, MARGIN = WHOLE / 8, INNER_POINTS = 12 };

#define MOST_TRIPS (INT64_C(1) << 40)
#define MOST_ACCESSES 1e18

/* The loops around a part, outermost first. */
struct path {
  struct term_values values;
  const struct mprof_part *parts;
  int depth;
  uint32_t loops[MPROF_DEEPEST_NEST];
};

uint32_t nest_part_count(const struct function *function, uint32_t root) {
  uint32_t end = root + 1;
  while (end < function->part_count && function->parts[end].parent != MPROF_NONE)
    end++;
  return end - root;
}

static struct path path_of(const struct nest_entry *entry) {
  return (struct path){{entry->function->terms, entry->inputs}, entry->function->parts, 0, {0}};
}

/* Parts must be visited in order, and each loop entered once it has been. */
static void leave_loops(struct path *path, uint32_t part) {
  while (path->depth && path->loops[path->depth - 1] != path->parts[part].parent)
    path->depth--;
}

/* 0 if there are none, or they are unknown. */
static int64_t trips_of(const struct path *path, uint32_t loop, const struct point *iterations) {
  int64_t trips;
  bool is_known = term_value(&path->values, path->parts[loop].extent, iterations, &trips);
  return is_known && trips > 0 && trips < MOST_TRIPS ? trips : 0;
}

uint64_t nest_accesses(const struct nest_entry *entry) {
  struct path path = path_of(entry);
  struct point middle = {0};
  double runs[MPROF_DEEPEST_NEST + 1] = {1}, accesses = 0;
  uint32_t end = entry->root + nest_part_count(entry->function, entry->root);
  for (uint32_t part = entry->root; part < end; part++) {
    leave_loops(&path, part);
    if (path.parts[part].kind == MPROF_PART_LOOP) {
      int64_t trips = trips_of(&path, part, &middle);
      middle.counters[path.depth] = trips / 2;
      runs[path.depth + 1] = runs[path.depth] * (double)trips;
      path.loops[path.depth++] = part;
    } else if (path.parts[part].kind != MPROF_PART_SCALAR) {
      accesses += runs[path.depth];
    }
  }
  return (uint64_t)(accesses < MOST_ACCESSES ? accesses : MOST_ACCESSES);
}

/* False if some loop does not run there. */
static bool find_point(const struct path *path, const int64_t *positions,
                       struct point *iterations) {
  *iterations = (struct point){0};
  for (int depth = 0; depth < path->depth; depth++) {
    int64_t trips = trips_of(path, path->loops[depth], iterations);
    if (!trips)
      return false;
    iterations->counters[depth] =
        positions[depth] == WHOLE ? trips - 1 : trips * positions[depth] / WHOLE;
  }
  return true;
}

/* A function of the iterations. A step back stays within any loop that makes two trips. */
static bool read_off(const struct path *path, uint32_t term, struct linear *function) {
  int64_t positions[MPROF_DEEPEST_NEST], here, before;
  for (int depth = 0; depth < path->depth; depth++)
    positions[depth] = WHOLE / 2;
  struct point middle;
  if (!find_point(path, positions, &middle) || !term_value(&path->values, term, &middle, &here))
    return false;
  for (int depth = 0; depth < path->depth; depth++) {
    struct point back = middle;
    back.counters[depth] -= back.counters[depth] != 0;
    if (!term_value(&path->values, term, &back, &before) ||
        __builtin_sub_overflow(here, before, &function->factors[depth]))
      return false;
  }
  return !__builtin_sub_overflow(here, value_at(function, &middle), &function->constant);
}

static bool holds_at(const struct path *path, uint32_t term, const struct linear *function,
                     const int64_t *positions) {
  struct point iterations;
  int64_t value;
  return !find_point(path, positions, &iterations) ||
         (term_value(&path->values, term, &iterations, &value) &&
          value == value_at(function, &iterations));
}

/* Returns MPROF_PART_IRREGULAR, MPROF_PART_FRAYED or 0. */
static uint32_t fit_term(const struct path *path, uint32_t term, struct linear *function) {
  if (!read_off(path, term, function))
    return MPROF_PART_IRREGULAR;
  if (path->values.terms[term].kind == MPROF_TERM_CONSTANT)
    return 0;
  int64_t positions[MPROF_DEEPEST_NEST];
  for (uint64_t point = 1; point <= INNER_POINTS; point++) {
    for (int depth = 0; depth < path->depth; depth++)
      positions[depth] =
          MARGIN + (int64_t)(hash_mix(hash_mix(0, point), (uint64_t)depth) % (WHOLE - 2 * MARGIN));
    if (!holds_at(path, term, function, positions))
      return MPROF_PART_IRREGULAR;
  }
  for (unsigned corner = 0; corner < 1U << path->depth; corner++) {
    for (int depth = 0; depth < path->depth; depth++)
      positions[depth] = corner >> depth & 1 ? WHOLE : 0;
    if (!holds_at(path, term, function, positions))
      return MPROF_PART_FRAYED;
  }
  return 0;
}

static int64_t less_product(int64_t value, int64_t first, int64_t second) {
  return (int64_t)((uint64_t)value - (uint64_t)first * (uint64_t)second);
}

/* A loop's iteration is its counter less its start, which is a function of counters already. */
static struct linear of_counters(const struct path *path, const struct fitted_part *fitted,
                                 struct linear of_iterations) {
  struct linear function = of_iterations;
  for (int depth = 0; depth < path->depth; depth++) {
    const struct linear *start = &fitted[path->loops[depth] - path->loops[0]].start;
    int64_t factor = of_iterations.factors[depth];
    function.constant = less_product(function.constant, factor, start->constant);
    for (int outer = 0; outer < depth; outer++)
      function.factors[outer] =
          less_product(function.factors[outer], factor, start->factors[outer]);
  }
  return function;
}

void nest_fit(const struct nest_entry *entry, struct fitted_part *fitted) {
  struct path path = path_of(entry);
  for (uint32_t index = 0, count = nest_part_count(entry->function, entry->root); index < count;
       index++) {
    const struct mprof_part *part = &path.parts[entry->root + index];
    struct fitted_part *own = &fitted[index];
    leave_loops(&path, entry->root + index);
    own->depth = (uint32_t)path.depth;
    own->flags = part->flags;
    struct linear start = {0}, extent = {0};
    if (part->kind != MPROF_PART_SCALAR)
      own->flags |= fit_term(&path, part->start, &start) | fit_term(&path, part->extent, &extent);
    if (!(own->flags & MPROF_PART_IRREGULAR)) {
      own->start = of_counters(&path, fitted, start);
      own->extent = of_counters(&path, fitted, extent);
    }
    if (part->kind == MPROF_PART_LOOP)
      path.loops[path.depth++] = entry->root + index;
  }
}
