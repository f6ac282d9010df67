/* The accesses and misses of each access in the source are known exactly. Here they are shared out
 * among the objects that it was seen to reach, in any thread, and each share among the causes. */
#include "runtime/analyses/explain/estimates.h"

#include "runtime/analyses/explain/state.h"
#include "runtime/data/owners.h"
#include "runtime/data/tables.h"

#include <inttypes.h>

/* One observed site_object's part of its source's totals. */
struct estimate {
  const struct observations *observations;
  struct estimate *next; /* of the same source */
  struct access_totals accesses;
  struct miss_totals misses;
  uint64_t weight, share; /* for apportion */
};

/* One access in the source, with all its copies, contexts and threads. */
struct source {
  struct access_totals totals; /* exact, but for the TLB */
  struct estimate *estimates;
  struct observations sum; /* of theirs */
};

struct estimator {
  struct collector *collector;
  struct map sources;
  struct observations sum; /* of all */
  struct costs unobserved;
};

static enum miss_level miss_level_at(int depth) {
  return miss_level_of(explained_depths.levels[depth]);
}

/* ---- Adding up ---- */

static void add_observations(struct observations *sum, const struct observations *more) {
  sum->seen.bursts = max_u64(sum->seen.bursts, more->seen.bursts);
  for (int depth = 0; depth < explained_depths.count; depth++) {
    struct level_observed *level = &sum->seen.levels[depth];
    const struct level_observed *other = &more->seen.levels[depth];
    level->watched_misses += other->watched_misses;
    level->burst_misses += other->burst_misses;
    level->weighted_burst_misses += other->weighted_burst_misses;
    level->weighted_conflicts += other->weighted_conflicts;
    level->ended.lines += other->ended.lines + other->ongoing.lines;
    level->ended.units += other->ended.units + other->ongoing.units;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
      sum->source.totals.levels[depth].misses[cause] +=
          more->source.totals.levels[depth].misses[cause];
  }
}

static bool add_to_source(struct estimator *estimator, struct observations *observations) {
  const struct frame_site *site = observations->source.site_object.site;
  struct map_entry *entry =
      map_insert(&estimator->sources, source_key(site->frame->function, site->info));
  if (entry && !entry->pointer)
    entry->pointer = collector_allocate(estimator->collector, sizeof(struct source));
  struct source *source = entry ? entry->pointer : NULL;
  observations->estimate =
      source ? collector_allocate(estimator->collector, sizeof(struct estimate)) : NULL;
  if (!observations->estimate)
    return false;
  observations->estimate->observations = observations;
  observations->estimate->next = source->estimates;
  source->estimates = observations->estimate;
  add_observations(&source->sum, observations);
  add_observations(&estimator->sum, observations);
  return true;
}

static struct access_totals totals_of(const struct frame *frame, uint32_t site_index,
                                      uint64_t block_count) {
  static const enum depth depth_of[] = {
      [MISS_D1] = DEPTH_FIRST, [MISS_L2] = DEPTH_L2, [MISS_LL] = DEPTH_LL};
  const struct mprof_site *info = &frame->function->sites[site_index];
  const struct frame_site *site = frame->sites[site_index];
  uint64_t count = site_runs_with_block(info) ? block_count : 0;
  struct access_totals totals = {count, count * info->size, {0}};
  if (!site)
    return totals;
  totals.accesses += site->accesses;
  totals.bytes += site->bytes;
  for (int depth = 0; depth < explained_depths.count; depth++)
    totals.misses[miss_level_at(depth)] = site->misses.misses[depth_of[miss_level_at(depth)]];
  struct tlb_counts *tlb = &explain_site(site)->tlb_misses;
  totals.misses[MISS_TLB1] = min_u64(tlb->at[0], totals.accesses);
  totals.misses[MISS_TLB2] = min_u64(tlb->at[1], totals.accesses);
  return totals;
}

static void add_site(struct estimator *estimator, const struct frame *frame, uint32_t site_index,
                     struct access_totals totals) {
  const struct mprof_site *info = &frame->function->sites[site_index];
  if (is_estimated(ANALYSIS_TLB) && frame->sites[site_index])
    charge_tlb_misses(estimator->collector, frame->sites[site_index],
                      (struct tlb_counts){{totals.misses[MISS_TLB1], totals.misses[MISS_TLB2]}});
  const struct map_entry *entry = map_find(&estimator->sources, source_key(frame->function, info));
  if (!entry) {
    bool is_store = info->kind == MPROF_SITE_STORE;
    estimator->unobserved.of[is_store ? COST_DW : COST_DR] += totals.accesses;
    estimator->unobserved.of[is_store ? COST_BYTES_WRITTEN : COST_BYTES_READ] += totals.bytes;
    return;
  }
  struct access_totals *sum = &((struct source *)entry->pointer)->totals;
  sum->accesses += totals.accesses;
  sum->bytes += totals.bytes;
  for (enum miss_level level = 0; level < MISS_LEVEL_COUNT; level++)
    sum->misses[level] += totals.misses[level];
}

/* Returns the thread's accesses. */
static uint64_t add_exact_totals(struct estimator *estimator, const struct thread *thread) {
  uint64_t accesses = 0;
  for (const struct frame *frame = thread->root->next; frame && !thread->is_reset_pending;
       frame = frame->next) {
    for (uint32_t block = 0; block < frame->function->block_count; block++) {
      const struct mprof_block *info = &frame->function->blocks[block];
      uint64_t count = frame_block_count(frame, block);
      for (uint32_t site = info->first_site; site < info->first_site + info->site_count; site++) {
        struct access_totals totals = totals_of(frame, site, count);
        accesses += totals.accesses;
        if (totals.accesses)
          add_site(estimator, frame, site, totals);
      }
    }
  }
  return accesses;
}

/* ---- Sharing out among objects ---- */

#define FOR_EACH_ESTIMATE(each, source)                                                            \
  for (struct estimate *each = (source)->estimates; each; each = each->next)

/* Raises the shares until they add up to `total`, and are as nearly as they can be in proportion to
 * the weights, of which some must not be 0. */
static void apportion(const struct source *source, uint64_t total) {
  uint64_t weights = 0, given = 0, wanted = 0, passed = 0;
  FOR_EACH_ESTIMATE (each, source) {
    weights += each->weight;
    given += each->share;
  }
  /* Rounded up, so that together they want no less than is left. */
  FOR_EACH_ESTIMATE (each, source) {
    uint64_t due = (uint64_t)(((unsigned __int128)total * each->weight + weights - 1) / weights);
    each->weight = due - min_u64(due, each->share);
    wanted += each->weight;
  }
  uint64_t rest = total - min_u64(total, given);
  FOR_EACH_ESTIMATE (each, source) {
    each->share += scale_u64(rest, passed + each->weight, wanted) - scale_u64(rest, passed, wanted);
    passed += each->weight;
  }
}

enum evidence { BY_WATCHED_LINES, BY_BURSTS, BY_CENSUSES, BY_SIGHTINGS };

/* Returns whether any weight is not 0. */
static bool weigh(const struct source *source, enum evidence evidence, int depth) {
  bool is_any = false;
  FOR_EACH_ESTIMATE (each, source) {
    const struct observed *seen = &each->observations->seen;
    const uint64_t weights[] = {[BY_WATCHED_LINES] =
                                    all_misses(&each->observations->source.totals.levels[depth]),
                                [BY_BURSTS] = seen->levels[depth].weighted_burst_misses,
                                [BY_CENSUSES] = seen->accesses,
                                [BY_SIGHTINGS] = seen->sightings};
    each->weight = weights[evidence];
    is_any |= each->weight != 0;
  }
  return is_any;
}

/* Bursts can miss a short phase of the run, and watched lines can miss or overrate small data,
 * which seldom troubles any level but the first. */
static bool trusts_bursts(const struct observations *sum, int depth) {
  enum { MANY = 16 };
  const struct level_observed *level = &sum->seen.levels[depth];
  return level->burst_misses &&
         ((depth == 0 && sum->seen.bursts >= MANY) ||
          (level->watched_misses < MANY && level->burst_misses > level->watched_misses));
}

static void weigh_by_accesses(const struct source *source) {
  if (!weigh(source, BY_CENSUSES, 0))
    weigh(source, BY_SIGHTINGS, 0);
}

/* By the misses of a level, or of the next nearer one for which any were seen. */
static void weigh_by_misses(const struct source *source, int depth) {
  for (; depth >= 0; depth--)
    if (weigh(source, trusts_bursts(&source->sum, depth) ? BY_BURSTS : BY_WATCHED_LINES, depth))
      return;
  weigh_by_accesses(source);
}

/* What misses one level has missed those before it, so the outermost is shared out first. */
static void share_among_objects(const struct source *source) {
  for (int depth = explained_depths.count - 1; depth >= 0; depth--) {
    weigh_by_misses(source, depth);
    apportion(source, source->totals.misses[miss_level_at(depth)]);
    FOR_EACH_ESTIMATE (each, source)
      each->accesses.misses[miss_level_at(depth)] = each->share;
  }
  weigh_by_accesses(source);
  apportion(source, source->totals.accesses);
  uint64_t passed = 0, all = source->totals.accesses, bytes = source->totals.bytes;
  FOR_EACH_ESTIMATE (each, source) {
    each->accesses.accesses = each->share;
    each->accesses.bytes =
        scale_u64(bytes, passed + each->share, all) - scale_u64(bytes, passed, all);
    passed += each->share;
    each->share = 0;
  }
  for (enum miss_level level = MISS_TLB2; level >= MISS_TLB1; level--) {
    weigh_by_misses(source, explained_depths.count ? 0 : -1);
    apportion(source, source->totals.misses[level]);
    FOR_EACH_ESTIMATE (each, source)
      each->accesses.misses[level] = each->share;
  }
}

/* ---- Sharing out among causes ---- */

/* The observations of a site_object, of its source and of the whole run. */
enum { SCOPES = 3 };

static const struct observations *narrowest_watched(const struct observations *const scopes[SCOPES],
                                                    int depth) {
  int scope = 0;
  while (scope < SCOPES - 1 && !scopes[scope]->seen.levels[depth].watched_misses)
    scope++;
  return scopes[scope];
}

/* A cold miss of the next level, of which there are `outer_cold`, was a cold miss here too. */
static uint64_t cold_misses(const struct observations *watched, int depth, uint64_t misses,
                            uint64_t outer_cold) {
  const struct level_totals *levels = watched->source.totals.levels;
  uint64_t cold = levels[depth].misses[CAUSE_COLD];
  uint64_t known =
      depth + 1 < explained_depths.count ? min_u64(levels[depth + 1].misses[CAUSE_COLD], cold) : 0;
  return outer_cold +
         scale_u64(misses - outer_cold, cold - known, all_misses(&levels[depth]) - known);
}

/* Bursts see all the conflicts of the first level, and of the others only those among a few lines,
 * which are the ones that watched lines may overlook. */
static uint64_t conflict_misses(const struct observations *const scopes[SCOPES], int depth,
                                uint64_t misses, uint64_t warm) {
  enum { WATCHED_MISSES_FOR_ONE_IN_A_BURST = 16 };
  const struct observations *watched = narrowest_watched(scopes, depth);
  const uint64_t *causes = watched->source.totals.levels[depth].misses;
  uint64_t by_lines =
      scale_u64(warm, causes[CAUSE_CONFLICT], causes[CAUSE_CONFLICT] + causes[CAUSE_CAPACITY]);
  const struct level_observed *burst =
      &scopes[!scopes[0]->seen.levels[depth].burst_misses]->seen.levels[depth];
  uint64_t by_bursts =
      min_u64(scale_u64(misses, burst->weighted_conflicts, burst->weighted_burst_misses), warm);
  if (watched == scopes[SCOPES - 1] && burst->burst_misses)
    return by_bursts;
  if (depth > 0)
    return max_u64(by_lines, by_bursts);
  return burst->burst_misses * WATCHED_MISSES_FOR_ONE_IN_A_BURST >=
                 watched->seen.levels[0].watched_misses
             ? by_bursts
             : by_lines;
}

/* Nothing is said of bytes unless one of the source's own lines was watched. */
static void estimate_usage(struct level_totals *totals,
                           const struct observations *const scopes[SCOPES], int depth) {
  const struct level_observed *own = &scopes[0]->seen.levels[depth];
  struct usage usage = {own->ended.lines + own->ongoing.lines,
                        own->ended.units + own->ongoing.units};
  if (!usage.lines)
    usage = scopes[1]->seen.levels[depth].ended;
  uint64_t line = settings.caches[explained_depths.levels[depth]].line;
  uint64_t units = line >> unit_shift_for((unsigned)__builtin_ctzll(line));
  uint64_t watched_units = settings.line_size >> unit_shift_for(explained_line_shift());
  totals->fetches = usage.lines ? all_misses(totals) : 0;
  totals->units_used = scale_u64(totals->fetches * units, usage.units, usage.lines * watched_units);
}

static void share_among_causes(struct estimate *estimate, const struct source *source,
                               const struct observations *run) {
  const struct observations *own = estimate->observations, *const scopes[SCOPES] = {
                                                               own, &source->sum, run};
  uint64_t cold = 0, misses = 0;
  for (int depth = explained_depths.count - 1; depth >= 0; depth--) {
    struct level_totals *totals = &estimate->misses.levels[depth];
    const struct observations *watched = narrowest_watched(scopes, depth);
    const struct level_observed *seen = &own->seen.levels[depth];
    misses = estimate->accesses.misses[miss_level_at(depth)];
    /* With no line of its own, what a burst saw to be a conflict outweighs what other sites
     * suggest. */
    uint64_t conflicts =
        watched == run ? scale_u64(misses, seen->weighted_conflicts, seen->weighted_burst_misses)
                       : 0;
    cold = max_u64(cold, min_u64(cold_misses(watched, depth, misses, cold), misses - conflicts));
    totals->misses[CAUSE_COLD] = cold;
    totals->misses[CAUSE_CONFLICT] = conflict_misses(scopes, depth, misses, misses - cold);
    totals->misses[CAUSE_CAPACITY] = misses - cold - totals->misses[CAUSE_CONFLICT];
    totals->samples = min_u64(seen->watched_misses + seen->burst_misses, misses);
    estimate_usage(totals, scopes, depth);
  }
  const struct step_totals *steps = &own->source.totals.steps;
  estimate->misses.steps = (struct step_totals){scale_u64(misses, steps->strided, own->seen.steps),
                                                scale_u64(misses, steps->regular, own->seen.steps),
                                                scale_u64(misses, steps->aligned, own->seen.steps)};
}

/* ---- Tables ---- */

static const struct miss_totals *estimated_totals(const struct miss_source *source) {
  return &((const struct observations *)source)->estimate->misses;
}

static void collect_source(struct estimator *estimator, const struct source *source) {
  share_among_objects(source);
  FOR_EACH_ESTIMATE (each, source) {
    share_among_causes(each, source, &estimator->sum);
    if (is_estimated(ANALYSIS_OBJECTS) && each->accesses.accesses)
      collect_site_object(estimator->collector, &each->observations->source.site_object,
                          &each->accesses);
  }
}

/* These accesses never trapped, and so none of them missed. */
static void collect_unobserved(struct profile *profile, const struct costs *costs) {
  if (costs->of[COST_DR] || costs->of[COST_DW])
    profile_add_object(profile,
                       (struct object_row){.kind = profile_intern(profile, "other"),
                                           .name = profile_intern(profile, "(not sampled)"),
                                           .costs = *costs});
}

static void describe_sample(struct profile *profile) {
  static const enum analysis_id replaced[] = {ANALYSIS_OBJECTS, ANALYSIS_CAUSES, ANALYSIS_REUSE,
                                              ANALYSIS_TLB, ANALYSIS_SHARING};
  struct text text = {0};
  for (size_t index = 0; index < COUNT_OF(replaced); index++)
    if (is_estimated(replaced[index]))
      text_format(&text, "%s%s", text_size(&text) ? "," : "", analysis_name(replaced[index]));
  if (text_size(&text)) {
    profile_set_fact(profile, "estimated", text_string(&text));
    text_clear(&text);
    text_format(&text, "%" PRIu64, pace_period());
    profile_set_fact(profile, "sample", text_string(&text));
  }
  text_release(&text);
}

static bool find_sources(struct estimator *estimator) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    for (struct site_object *each = explain_thread(thread)->records.miss_sources.newest; each;
         each = each->next)
      if (!add_to_source(estimator, (struct observations *)each))
        return false;
  return true;
}

static void collect_tables(struct estimator *estimator) {
  struct collector *collector = estimator->collector;
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    uint64_t accesses = add_exact_totals(estimator, thread);
    if (is_estimated(ANALYSIS_REUSE))
      collect_histograms(collector, thread, &explain_thread(thread)->histograms, accesses);
  }
  /* In the order of the records, since that of the map depends on addresses. */
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    for (struct site_object *each = explain_thread(thread)->records.miss_sources.newest; each;
         each = each->next) {
      const struct source *source =
          map_find(&estimator->sources, source_key(each->site->frame->function, each->site->info))
              ->pointer;
      if (source->estimates == ((struct observations *)each)->estimate)
        collect_source(estimator, source);
    }
  }
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    if (is_estimated(ANALYSIS_CAUSES) && explained_depths.count)
      collect_miss_records(collector, &explain_thread(thread)->records, &explained_depths,
                           estimated_totals);
  if (is_estimated(ANALYSIS_TLB))
    collect_tlb_shape(collector);
  if (is_estimated(ANALYSIS_SHARING))
    shared_sample_collect(collector);
  if (is_estimated(ANALYSIS_OBJECTS)) {
    collect_unobserved(collector_profile(collector), &estimator->unobserved);
    owners_collect(collector);
  }
}

void collect_estimates(struct collector *collector) {
  struct estimator estimator = {.collector = collector};
  describe_sample(collector_profile(collector));
  watched_count_ongoing();
  if (find_sources(&estimator))
    collect_tables(&estimator);
  else
    collector_profile(collector)->truncated = true;
  map_release(&estimator.sources);
}
