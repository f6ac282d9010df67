/* Each thread has its own I1, D1, L2 and prefetcher, and all share LL. */
#include "runtime/analyses/cache/cache.h"

#include "runtime/analyses/cache/events.h"
#include "runtime/analyses/cache/frame_misses.h"
#include "runtime/collect/collect.h"
#include "runtime/model/task.h"

#include <string.h>

static const enum cost read_costs[DEPTH_COUNT] = {COST_D1MR, COST_D2MR, COST_DLMR};
static const enum cost write_costs[DEPTH_COUNT] = {COST_D1MW, COST_D2MW, COST_DLMW};
static const enum cost prefetch_costs[DEPTH_COUNT] = {COST_P1M, COST_P2M, COST_PLM};
static const enum cost fetch_costs[DEPTH_COUNT] = {COST_I1MR, COST_I2MR, COST_ILMR};
static const enum cost write_back_costs[DEPTH_COUNT] = {COST_D1WB, COST_D2WB, COST_DLWB};

static struct level_storage last_level;

static bool start(void) {
  for (enum depth depth = 0; depth < DEPTH_COUNT; depth++) {
    if (settings.caches[level_at(depth)].size)
      cache_analysis.measures |=
          UINT64_C(1) << read_costs[depth] | UINT64_C(1) << write_costs[depth] |
          UINT64_C(1) << prefetch_costs[depth] | UINT64_C(1) << write_back_costs[depth];
    if (settings.caches[depth == DEPTH_FIRST ? LEVEL_I1 : level_at(depth)].size)
      cache_analysis.measures |= UINT64_C(1) << fetch_costs[depth];
  }
  cache_analysis.measures |= UINT64_C(1) << COST_SPLITS;
  return storage_start(&last_level, &settings.caches[LEVEL_LL], true);
}

static void take_all_task(struct thread *thread, void *caches) {
  (void)thread;
  caches_take_requests(caches, threads_are_many, true);
}

HOOK_SAFE static void drain(struct caches *caches) {
  thread_run(thread_current(), take_all_task, caches);
}

static void flush(struct thread *thread) {
  caches_take_requests(caches_of(thread), threads_are_many, thread == thread_current());
}

static bool start_thread(struct thread *thread) {
  struct cache_thread *state = thread_state(thread, &cache_analysis);
  state->caches.drain = drain;
  memset(state->newest, 0, sizeof state->newest);
  struct caches_options options = {.prefetches = settings.prefetch,
                                   .is_plain = !settings.shortcuts,
                                   .filled =
                                       analyses_want(WANTS_ACCESSES) ? events_note_fill : NULL};
  return caches_start(&state->caches, settings.caches, &last_level, options);
}

static void end_thread(struct thread *thread) { caches_release(caches_of(thread)); }

static bool consume(struct thread *thread, struct batch *batch) {
  if (!analyses_want(WANTS_ACCESSES))
    return true;
  /* What is queued now is fetches, which came before these events. */
  flush(thread);
  events_run(thread_state(thread, &cache_analysis), batch);
  return true;
}

static void clear_misses(struct misses *misses) {
  if (misses)
    *misses = (struct misses){.site = misses->site};
}

static void reset_thread(struct thread *thread) {
  for (struct frame_site *site = thread->sites; site; site = site->next)
    clear_misses(&site->misses);
  for (struct frame *frame = thread->root; frame; frame = frame->next) {
    clear_misses(frame->stack_misses[false]);
    clear_misses(frame->stack_misses[true]);
    for (uint32_t part = 0; part < part_count(frame); part++)
      clear_misses(known_part_misses(frame, part));
  }
}

/* False if there are none. */
static bool to_costs(struct costs *costs, const struct misses *misses,
                     const enum cost *miss_costs) {
  *costs = (struct costs){0};
  if (!misses)
    return false;
  uint64_t any = costs->of[COST_SPLITS] = misses->splits;
  for (enum depth depth = 0; depth < DEPTH_COUNT; depth++) {
    if (cache_analysis.measures >> miss_costs[depth] & 1)
      costs->of[miss_costs[depth]] = misses->misses[depth];
    costs->of[write_back_costs[depth]] = misses->write_backs[depth];
    any |= misses->misses[depth] | misses->write_backs[depth];
  }
  return any;
}

static void collect_frame(struct collector *collector, const struct frame *frame) {
  struct costs costs;
  for (uint32_t block = 0; block < frame->function->block_count; block++)
    if (to_costs(&costs, known_part_misses(frame, block), fetch_costs))
      charge_block(collector, frame, block, &costs);
  if (to_costs(&costs, frame->stack_misses[false], read_costs))
    charge_frame(collector, frame, false, &costs);
  if (to_costs(&costs, frame->stack_misses[true], write_costs))
    charge_frame(collector, frame, true, &costs);
  for (uint32_t hint = 0; hint < frame->function->hint_count; hint++)
    if (to_costs(&costs, known_part_misses(frame, hint_part(frame, hint)), prefetch_costs))
      charge_hint(collector, frame, hint, &costs);
}

static void collect(struct collector *collector) {
  struct profile *profile = collector_profile(collector);
  for (enum level level = 0; level < LEVEL_COUNT; level++) {
    const struct geometry *geometry = &settings.caches[level];
    if (geometry->size)
      profile_add_cache(
          profile,
          (struct cache_row){.level = profile_intern(profile, level_name(level)),
                             .size = geometry->size,
                             .ways = geometry->ways,
                             .line = geometry->line,
                             .policy = profile_intern(profile, policy_name(geometry->policy)),
                             .write_allocate = geometry->write_allocate,
                             .origin = profile_intern(profile, geometry->origin)});
  }
  profile_set_fact(profile, "cpu", settings.cpu);
  profile_set_fact(profile, "prefetch", settings.prefetch ? "stream" : "off");

  struct costs costs;
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    for (const struct frame_site *site = thread->sites; site; site = site->next)
      if (to_costs(&costs, &site->misses,
                   site->info->kind == MPROF_SITE_STORE ? write_costs : read_costs))
        charge_site(collector, site, &costs);
    for (const struct frame *frame = thread->root; frame; frame = frame->next)
      if (frame->function)
        collect_frame(collector, frame);
  }
}

struct analysis cache_analysis = {
    .notes = NOTE_CACHE_MISSES | NOTE_FILLS,
    .thread_size = sizeof(struct cache_thread),
    .start = start,
    .start_thread = start_thread,
    .consume = consume,
    .flush = flush,
    .end_thread = end_thread,
    .reset_thread = reset_thread,
    .collect = collect,
};
