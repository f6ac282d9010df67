#include "runtime/tally/tally.h"

#include "memprof/library.h"
#include "runtime/collect/collect.h"
#include "runtime/tally/callers.h"

struct thread *tally_thread(enum analysis_id analysis, unsigned counted_traits) {
  struct thread *thread = settings_want(&settings, analysis) ? thread_current() : NULL;
  if (!thread || thread->busy || thread->mode != MODE_ON)
    return NULL;
  struct caller caller = current_caller(thread);
  if (caller_traits(caller) & counted_traits || frame_serves(caller.frame, counted_traits))
    return NULL;
  return thread;
}

struct addition {
  const struct analysis *analysis;
  uint64_t amount;
};

static void add_indirect(struct thread *thread, void *argument) {
  const struct addition *addition = argument;
  struct caller caller = current_caller(thread);
  if (!caller.frame) {
    note_loss("allocations or system calls had no instrumented caller, and were not counted", 1);
    return;
  }
  struct tallies *tallies = thread_state(thread, addition->analysis);
  struct map_entry *entry =
      map_insert(&tallies->indirect, (struct map_key){(uintptr_t)caller.frame, caller.call});
  if (entry && !entry->pointer)
    entry->pointer = arena_allocate(&thread->arena, sizeof(struct tally));
  if (entry && entry->pointer)
    tally_add(entry->pointer, addition->amount);
  else
    note_loss("allocations or system calls were not counted, for lack of memory", 1);
}

void tally_indirect(struct thread *thread, const struct analysis *analysis, uint64_t amount) {
  thread_run(thread, add_indirect, &(struct addition){analysis, amount});
}

void tallies_reset(struct thread *thread, const struct analysis *analysis) {
  for (struct frame_site *site = thread->sites; site; site = site->next)
    *(struct tally *)site_state(site, analysis) = (struct tally){0};
  const struct map *indirect = &((struct tallies *)thread_state(thread, analysis))->indirect;
  for (struct map_entry *entry = NULL; (entry = map_next(indirect, entry));)
    if (entry->pointer)
      *(struct tally *)entry->pointer = (struct tally){0};
}

void tallies_collect(struct collector *collector, const struct analysis *analysis, enum cost count,
                     enum cost amount) {
  struct costs costs = {0};
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    for (const struct frame_site *site = thread->sites; site; site = site->next) {
      const struct tally *tally = site_state(site, analysis);
      costs.of[count] = tally->count;
      costs.of[amount] = tally->amount;
      if (tally->count)
        charge_site(collector, site, &costs);
    }
    const struct map *indirect = &((struct tallies *)thread_state(thread, analysis))->indirect;
    for (struct map_entry *entry = NULL; (entry = map_next(indirect, entry));) {
      const struct tally *tally = entry->pointer;
      if (!tally || !tally->count)
        continue;
      costs.of[count] = tally->count;
      costs.of[amount] = tally->amount;
      charge_call(collector, (const struct frame *)entry->key.first, (uint32_t)entry->key.second,
                  &costs);
    }
  }
}
