#include "runtime/analyses/patterns/kinds.h"

static enum pattern_kind kind_of(const struct run *run, uint64_t size) {
  uint64_t step = run->of[0].step;
  if (!step)
    return PATTERN_FIXED;
  if (step != size && step != -size)
    return PATTERN_STRIDED;
  /* Any two stretches are some distance apart, so it takes three to show a stride. */
  for (unsigned level = 1; level < run->depth; level++)
    if (run->of[level].step)
      return run->of[level].count > 2 ? PATTERN_SEQUENTIAL_STRIDED : PATTERN_SEQUENTIAL;
  return PATTERN_SEQUENTIAL;
}

void tally_take(void *tally, const struct run *run) {
  struct run_tally *self = tally;
  if (run->depth) {
    self->accesses[kind_of(run, self->size)] += run_length(run);
    if (self->run_count < KEPT_RUNS)
      self->kept[self->run_count] = *run;
    self->run_count++;
  } else {
    self->accesses[PATTERN_IRREGULAR]++;
    self->run_count += !self->ends_irregular;
    if (self->run_count <= KEPT_RUNS) {
      self->kept[self->run_count - 1].first = run->first;
      self->kept[self->run_count - 1].of[0].count++;
    }
  }
  self->ends_irregular = !run->depth;
}

uint64_t tally_accesses(const struct run_tally *tally) {
  uint64_t accesses = 0;
  for (int kind = 0; kind < PATTERN_KINDS; kind++)
    accesses += tally->accesses[kind];
  return accesses;
}

enum pattern_kind tally_kind(const struct run_tally *tally) {
  enum pattern_kind most = PATTERN_FIXED;
  for (enum pattern_kind kind = most; kind < PATTERN_KINDS; kind++)
    if (tally->accesses[kind] > tally->accesses[most])
      most = kind;
  return tally_accesses(tally) == 1 ? PATTERN_FIXED : most;
}

const char *pattern_name(enum pattern_kind kind) {
  static const char *const names[PATTERN_KINDS] = {"fixed", "sequential", "strided",
                                                   "sequential-strided", "irregular"};
  return names[kind];
}

void tally_print(const struct run_tally *tally, struct text *text) {
  for (uint64_t index = 0; index < min_u64(tally->run_count, KEPT_RUNS); index++) {
    const struct run *run = &tally->kept[index];
    text_add(text, index ? "; " : "");
    if (!run->depth && run->of[0].count > 1)
      text_format(text, "%lu irregular", run->of[0].count);
    else
      text_format(text, "0x%lx%s", run->first, run->depth ? ":" : "");
    run_print_shape(run, text);
  }
  text_add(text, tally->run_count > KEPT_RUNS ? "; ..." : "");
}
