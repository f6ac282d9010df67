#include "report/nests/legality.h"

_Static_assert(UNKNOWNS == 2 * DEEPEST, "the counters of a source and of a sink");

/* Where the sink's iteration of a loop lies, seen from the source's. */
enum direction { ANYWHERE, SAME, LATER, EARLIER };

struct dependence {
  const struct part *source, *sink;
  enum direction directions[DEEPEST];
};

static void add_function(struct inequality *row, const struct dependence *dependence, bool of_sink,
                         const struct linear *function, int64_t sign) {
  row->constant += sign * function->constant;
  for (int depth = 0; depth < DEEPEST; depth++) {
    bool is_own = of_sink && dependence->directions[depth] != SAME;
    row->factors[is_own * DEEPEST + depth] += sign * function->factors[depth];
  }
}

static void add_bounds(struct system *system, const struct dependence *dependence, bool of_sink) {
  const struct part *access = of_sink ? dependence->sink : dependence->source;
  for (int depth = 0; depth < access->depth; depth++) {
    struct linear bounds[] = {lower_bound(access->loops[depth]), upper_bound(access->loops[depth])};
    for (size_t side = 0; side < COUNT_OF(bounds); side++) {
      struct inequality row = {0};
      add_function(&row, dependence, of_sink, &bounds[side], 1);
      system_add(system, row);
    }
  }
}

static enum solvability can_occur(const struct dependence *dependence, struct prover *prover) {
  if (!prover->systems_left)
    return UNDECIDED;
  prover->systems_left--;
  struct system *system = &prover->system;
  system->count = 0;
  system->is_contradictory = system->is_too_hard = false;
  for (int of_sink = 0; of_sink < 2; of_sink++) {
    add_bounds(system, dependence, of_sink);
    /* The last byte of either lies at or beyond the first of the other. */
    const struct part *own = of_sink ? dependence->sink : dependence->source;
    const struct part *other = of_sink ? dependence->source : dependence->sink;
    struct inequality overlap = {.constant = own->extent.constant - 1};
    add_function(&overlap, dependence, of_sink, &own->start, 1);
    add_function(&overlap, dependence, !of_sink, &other->start, -1);
    system_add(system, overlap);
  }
  for (int depth = 0; depth < DEEPEST; depth++) {
    enum direction direction = dependence->directions[depth];
    struct inequality apart = {.constant = -1};
    apart.factors[depth] = direction == LATER ? -1 : 1;
    apart.factors[DEEPEST + depth] = -apart.factors[depth];
    if (direction == LATER || direction == EARLIER)
      system_add(system, apart);
  }
  return system_solve(system);
}

struct examination {
  const struct change *change;
  struct prover *prover;
  struct conditions found;
};

static void doubt(struct examination *examination) {
  if (examination->found.legality == LEGAL)
    examination->found.legality = UNCHECKED;
}

/* Given a dependence that the change would reverse. */
static void rule_out(struct examination *examination, const struct dependence *dependence) {
  if (examination->found.legality == FORBIDDEN)
    return;
  enum solvability answer = can_occur(dependence, examination->prover);
  if (answer == UNDECIDED)
    doubt(examination);
  if (answer != SOLVABLE)
    return;
  examination->found.legality = FORBIDDEN;
  examination->found.obstacle =
      dependence->source->kind == MPROF_PART_STORE ? dependence->source : dependence->sink;
}

static struct dependence carried_by(const struct part *source, const struct part *sink,
                                    int carrier) {
  struct dependence dependence = {source, sink, {ANYWHERE}};
  for (int depth = 0; depth < carrier; depth++)
    dependence.directions[depth] = SAME;
  dependence.directions[carrier] = LATER;
  return dependence;
}

/* After the split, all of the sink's unit runs before any of the source's. */
static void check_split(struct examination *examination, const struct part *source,
                        const struct part *sink) {
  for (int carrier = examination->change->top;
       carrier < source->depth && source->loops[carrier] == sink->loops[carrier]; carrier++) {
    struct dependence dependence = carried_by(source, sink, carrier);
    rule_out(examination, &dependence);
  }
}

/* A dependence is reversed if, in the new order, it first moves backwards. Tiles may be visited in
 * any order of the band's loops, so there it must never do so. */
static void check_order(struct examination *examination, const struct part *source,
                        const struct part *sink) {
  const struct change *change = examination->change;
  bool is_tiled = is_tiling(change);
  for (int carrier = change->top; carrier < change->inner->depth; carrier++) {
    struct dependence dependence = carried_by(source, sink, carrier);
    for (int at = change->top; at <= change->inner->depth; at++) {
      int depth = change->order[at];
      if (depth == carrier && !is_tiled)
        break;
      if (depth <= carrier)
        continue;
      dependence.directions[depth] = EARLIER;
      rule_out(examination, &dependence);
      dependence.directions[depth] = is_tiled ? ANYWHERE : SAME;
    }
  }
}

static bool may_conflict(struct examination *examination, const struct part *a,
                         const struct part *b) {
  if (!is_access(a) || !is_access(b) || (a->kind == MPROF_PART_LOAD && b->kind == MPROF_PART_LOAD))
    return false;
  bool are_linear = !is_irregular(a) && !is_irregular(b);
  bool overlap = are_linear && a->range.low <= b->range.high && b->range.low <= a->range.high;
  if (!are_linear || (overlap && (a->flags | b->flags) & MPROF_PART_FRAYED))
    doubt(examination);
  return overlap;
}

static void check_memory(struct examination *examination, const struct unit *unit) {
  const struct part *top = examination->change->inner->loops[examination->change->top];
  FOR_EACH_PART (source, unit->first, unit->end) {
    FOR_EACH_PART (sink, top, unit->first)
      if (may_conflict(examination, source, sink))
        check_split(examination, source, sink);
    FOR_EACH_PART (sink, unit->first, unit->is_changed ? unit->end : unit->first)
      if (may_conflict(examination, source, sink))
        check_order(examination, source, sink);
  }
}

static void check_scalars(struct examination *examination, const struct part *loop) {
  const struct change *change = examination->change;
  bool is_top = loop->depth == change->top, is_innermost = loop->depth == change->inner->depth;
  FOR_EACH_WITHIN (scalar, loop) {
    if (scalar->kind != MPROF_PART_SCALAR || scalar->depth != loop->depth + 1)
      continue;
    bool is_fresh = scalar->flags & MPROF_PART_FRESH;
    /* The iterations of one loop keep their order, but not those of two. */
    if (!(is_innermost && is_fresh) && !(scalar->flags & MPROF_PART_REDUCES))
      doubt(examination);
    if (!is_top && !is_fresh && scalar->flags & MPROF_PART_ROUNDS)
      examination->found.rounded = scalar;
    if (!is_top && is_fresh && examination->found.expanded_count < MOST_EXPANDED)
      examination->found.expanded[examination->found.expanded_count++] = scalar;
  }
}

static void check_bounds(struct examination *examination, const struct unit *unit) {
  const struct change *change = examination->change;
  for (int at = change->top; at <= unit->loop->depth; at++) {
    const struct part *loop = unit->loop->loops[change->order[at]];
    for (int inside = at + 1; inside <= unit->loop->depth; inside++)
      if (loop->start.factors[change->order[inside]] || loop->extent.factors[change->order[inside]])
        examination->found.bounded = loop;
  }
}

/* Loads alone move into the inner loop with the statement that needs them. */
static bool has_effects(const struct unit *unit) {
  FOR_EACH_PART (part, unit->first, unit->end)
    if (part->kind != MPROF_PART_LOAD)
      return true;
  return unit->loop->end == unit->end && unit->loop + 1 == unit->first;
}

struct conditions conditions_of(const struct change *change, struct prover *prover) {
  struct examination examination = {.change = change, .prover = prover};
  struct conditions *found = &examination.found;
  if (!moves_loops(change))
    return *found;
  const struct part *inner = change->inner, *top = inner->loops[change->top];
  for (int depth = change->top; depth < inner->depth; depth++) {
    check_scalars(&examination, inner->loops[depth]);
    found->splits |= inner->loops[depth]->flags & MPROF_PART_INITIALISES;
  }
  for (struct unit unit = {0}; next_unit(change, &unit);) {
    check_memory(&examination, &unit);
    found->splits |= unit.loop != inner && has_effects(&unit);
    if (unit.is_changed) {
      check_scalars(&examination, unit.loop);
      check_bounds(&examination, &unit);
    }
  }
  found->moves_threads = top->flags & MPROF_PART_THREADED &&
                         (change->order[change->top] != change->top || is_tiling(change));
  found->splits |= found->expanded_count != 0;
  FOR_EACH_PART (part, top, top->end)
    if (part->flags & MPROF_PART_OPAQUE)
      doubt(&examination);
  return *found;
}
