/* Each thread's data TLB: one or two set-associative LRU levels, with one size of page.
 *
 * As in the caches, an access that lies in two pages touches both, is at most one miss a level, and
 * goes on whole to the second level when it misses the first. */
#include "simulator/tlb.h"
#include "runtime/collect/collect.h"
#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"

extern struct analysis tlb_analysis;

enum { LEVELS = 2 };

struct tlb {
  struct tlb_level levels[LEVELS];
};

struct miss_counts {
  uint64_t at[LEVELS];
};

static struct tlb *tlb_of(const struct thread *thread) {
  return thread_state(thread, &tlb_analysis);
}

static struct miss_counts *misses_of(const struct frame_site *site) {
  return site_state(site, &tlb_analysis);
}

static bool has_second_level(void) { return settings.tlb.levels[1].entries != 0; }

static bool start(void) {
  tlb_analysis.measures = UINT64_C(1) << COST_TLB1_MISSES | (uint64_t)has_second_level()
                                                                << COST_TLB2_MISSES;
  return true;
}

static bool start_thread(struct thread *thread) {
  for (int index = 0; index < 1 + has_second_level(); index++) {
    uint32_t entries = settings.tlb.levels[index].entries, ways = settings.tlb.levels[index].ways;
    uint64_t *tags = pages_allocate(entries * sizeof *tags);
    if (!tags)
      return false;
    tlb_of(thread)->levels[index] = (struct tlb_level){tags, entries / ways, ways};
  }
  return true;
}

static void end_thread(struct thread *thread) {
  for (int index = 0; index < LEVELS; index++) {
    struct tlb_level *level = &tlb_of(thread)->levels[index];
    pages_release(level->tags, settings.tlb.levels[index].entries * sizeof *level->tags);
    *level = (struct tlb_level){0};
  }
}

static bool consume(struct thread *thread, struct batch *batch) {
  const struct tlb tlb = *tlb_of(thread);
  const unsigned page_shift = __builtin_ctzll(settings.tlb.page);
  for (size_t index = 0; index < batch->access_count; index++) {
    struct event *event = batch->accesses[index];
    uint64_t first = event->address >> page_shift;
    uint64_t last = (event->address + event->size - 1) >> page_shift;
    if (!tlb_misses(tlb.levels[0], first, last))
      continue;
    event_note_miss(event, MISS_TLB1);
    misses_of(event->site)->at[0] += batch->counted;
    if (tlb.levels[1].tags && tlb_misses(tlb.levels[1], first, last)) {
      event_note_miss(event, MISS_TLB2);
      misses_of(event->site)->at[1] += batch->counted;
    }
  }
  return true;
}

static void reset_thread(struct thread *thread) {
  for (struct frame_site *site = thread->sites; site; site = site->next)
    *misses_of(site) = (struct miss_counts){0};
}

static void collect(struct collector *collector) {
  struct profile *profile = collector_profile(collector);
  const struct tlb_shape *shape = &settings.tlb;
  string_id setting = has_second_level()
                          ? profile_format(profile, "%u,%u,%u,%u,%lu", shape->levels[0].entries,
                                           shape->levels[0].ways, shape->levels[1].entries,
                                           shape->levels[1].ways, shape->page)
                          : profile_format(profile, "%u,%u,%lu", shape->levels[0].entries,
                                           shape->levels[0].ways, shape->page);
  profile_add_fact(profile, (struct fact_row){profile_intern(profile, "tlb"), setting});

  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    for (struct frame_site *site = thread->sites; site; site = site->next) {
      const struct miss_counts *misses = misses_of(site);
      struct costs costs = {
          .of = {[COST_TLB1_MISSES] = misses->at[0], [COST_TLB2_MISSES] = misses->at[1]}};
      if (misses->at[0])
        charge_site(collector, site, &costs);
    }
}

struct analysis tlb_analysis = {
    .wants = WANTS_ACCESSES,
    .notes = NOTE_TLB_MISSES,
    .thread_size = sizeof(struct tlb),
    .site_size = sizeof(struct miss_counts),
    .start = start,
    .start_thread = start_thread,
    .consume = consume,
    .end_thread = end_thread,
    .reset_thread = reset_thread,
    .collect = collect,
};
