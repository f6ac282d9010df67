/* Gives each thread a data TLB, and counts its misses by site. */
#include "runtime/events/analysis.h"
#include "runtime/misses/tlb_counts.h"
#include "runtime/model/thread.h"

extern struct analysis tlb_analysis;

static struct tlb *tlb_of(const struct thread *thread) {
  return thread_state(thread, &tlb_analysis);
}

static struct tlb_counts *counts_of(const struct frame_site *site) {
  return site_state(site, &tlb_analysis);
}

static bool start(void) {
  tlb_analysis.measures = tlb_measures();
  return true;
}

static bool start_thread(struct thread *thread) { return tlb_start(tlb_of(thread), &settings.tlb); }

static void end_thread(struct thread *thread) { tlb_release(tlb_of(thread)); }

static bool consume(struct thread *thread, struct batch *batch) {
  const struct tlb tlb = *tlb_of(thread);
  FOR_EACH_ACCESS (event, batch) {
    unsigned missed = tlb_access(&tlb, event->address, event->size);
    if (!missed)
      continue;
    event_note_miss(event, MISS_TLB1);
    if (missed > 1)
      event_note_miss(event, MISS_TLB2);
    tlb_counts_add(counts_of(event->site), missed, batch->counted);
  }
  return true;
}

static void reset_thread(struct thread *thread) {
  for (struct frame_site *site = thread->sites; site; site = site->next)
    *counts_of(site) = (struct tlb_counts){0};
}

static void collect(struct collector *collector) {
  collect_tlb_shape(collector);
  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    for (struct frame_site *site = thread->sites; site; site = site->next)
      charge_tlb_misses(collector, site, *counts_of(site));
}

struct analysis tlb_analysis = {
    .wants = WANTS_ACCESSES,
    .notes = NOTE_TLB_MISSES,
    .thread_size = sizeof(struct tlb),
    .site_size = sizeof(struct tlb_counts),
    .start = start,
    .start_thread = start_thread,
    .consume = consume,
    .end_thread = end_thread,
    .reset_thread = reset_thread,
    .collect = collect,
};
