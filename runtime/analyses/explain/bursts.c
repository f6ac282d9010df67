#include "runtime/analyses/explain/bursts.h"

#include "runtime/analyses/explain/state.h"
#include "runtime/data/owners.h"

enum {
  MEASURED = 1024,
  WARMING_FOR_EACH_LINE = 3, /* a program that has not filled the cache by then never may */
  SHORTEST_GAP = 1 << 13,
  LONGEST_GAP = 1 << 18,
  GAPS_IN_RUN = 32,
};

bool bursts_start(struct bursts *bursts) {
  uint64_t size = explained_depths.count ? settings.caches[explained_depths.levels[0]].size
                                         : settings.line_size;
  /* The thread's caches are empty, and so is the ideal one. */
  *bursts = (struct bursts){
      .phase = BURST_MEASURING, .left = MEASURED, .number = bursts->number + 1, .weight = 1};
  return recent_lines_start(&bursts->ideal, (uint32_t)(size / settings.line_size));
}

void bursts_release(struct bursts *bursts) { recent_lines_release(&bursts->ideal); }

static void begin_next_phase(struct bursts *bursts) {
  if (bursts->phase == BURST_WAITING) {
    recent_lines_clear(&bursts->ideal);
    bursts->phase = BURST_WARMING;
    bursts->left = (uint64_t)WARMING_FOR_EACH_LINE * bursts->ideal.room;
  } else if (bursts->phase == BURST_WARMING) {
    bursts->phase = BURST_MEASURING;
    bursts->left = MEASURED;
    bursts->number++;
    bursts->weight = scale_u64(1, bursts->requests - bursts->ended + MEASURED, MEASURED);
  } else {
    uint64_t mean = min_u64(max_u64(bursts->requests / GAPS_IN_RUN, SHORTEST_GAP), LONGEST_GAP);
    bool goes_on = pace_period() == 1;
    bursts->ended = bursts->requests;
    bursts->phase = goes_on ? BURST_MEASURING : BURST_WAITING;
    bursts->left = goes_on ? MEASURED : mean / 2 + hash_mix(bursts->number, mean) % mean;
  }
}

void bursts_pass(struct bursts *bursts, uint64_t requests) {
  bursts->requests += requests;
  if (bursts->phase != BURST_WAITING)
    return;
  bursts->left -= min_u64(bursts->left, requests);
  if (!bursts->left)
    begin_next_phase(bursts);
}

/* What the first level's ideal cache holds, those of the others hold too. */
static bool count_miss(struct explain_thread *state, struct event *access, bool is_conflict) {
  const struct bursts *bursts = &state->bursts;
  if (is_estimated(ANALYSIS_OBJECTS))
    access->object = object_of_access(access->site, access->address);
  struct observations *observations = observations_of(state, access);
  if (!observations)
    return false;
  struct observed *seen = &observations->seen;
  for (int depth = 0; depth < explained_depths.count && missed_at(&explained_depths, access, depth);
       depth++) {
    seen->levels[depth].burst_misses++;
    seen->levels[depth].weighted_burst_misses += bursts->weight;
    seen->levels[depth].weighted_conflicts += is_conflict ? bursts->weight : 0;
  }
  if (seen->latest_burst == bursts->number) {
    note_step(&observations->source, access->address, explained_line_shift(), bursts->weight);
    seen->steps += bursts->weight;
  } else {
    observations->source.last_address = access->address;
    seen->latest_burst = bursts->number;
    seen->bursts++;
  }
  return true;
}

bool burst_take(struct explain_thread *state, struct event *access, bool counted) {
  struct bursts *bursts = &state->bursts;
  if (bursts->phase == BURST_WAITING) {
    bursts_pass(bursts, 1);
    return true;
  }
  bool is_held = true;
  for (uint64_t line = access->address >> explained_line_shift();
       access->site && line <= (access->address + access->size - 1) >> explained_line_shift();
       line++)
    is_held &= recent_lines_access(&bursts->ideal, line);
  bool is_measured = bursts->phase == BURST_MEASURING && counted && access->site &&
                     explained_depths.count && missed_at(&explained_depths, access, 0);
  bool has_memory = !is_measured || count_miss(state, access, is_held);
  bursts->requests++;
  if (!--bursts->left ||
      (bursts->phase == BURST_WARMING && bursts->ideal.count == bursts->ideal.room))
    begin_next_phase(bursts);
  return has_memory;
}
