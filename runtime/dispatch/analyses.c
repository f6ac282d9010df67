#include "runtime/dispatch/analyses.h"

#include "runtime/collect/collect.h"
#include "runtime/model/task.h"

static struct analysis *const *table;
static uint64_t measures;
/* These have a bit for each analysis: that started, and so has state to end, reset and collect; and
 * that also consumes events. */
static uint32_t started, consumers;

#define FOR_EACH(each, set, callback)                                                              \
  for (enum analysis_id id = 0; id < ANALYSIS_COUNT; id++)                                         \
    for (struct analysis *each = table[id]; each && (set) >> id & 1 && each->callback; each = NULL)

static size_t reserve(size_t *total, size_t size, size_t alignment) {
  size_t offset = size ? align_up(*total, alignment) : *total;
  *total = offset + size;
  return offset;
}

static bool inputs_are_noted_first(void) {
  unsigned noted = 0;
  for (enum analysis_id id = 0; id < ANALYSIS_COUNT; id++) {
    if (!settings_want(&settings, id))
      continue;
    if (table[id]->inputs & ~noted)
      return false;
    noted |= table[id]->notes;
  }
  return true;
}

void analyses_start(struct analysis *const analyses[ANALYSIS_COUNT]) {
  table = analyses;
  state_layout = (struct state_layout){sizeof(struct thread), sizeof(struct node),
                                       sizeof(struct frame_site), false};
  analysis_set.wants = settings.shortcuts ? 0 : WANTS_ACCESSES;
  for (enum analysis_id id = 0; id < ANALYSIS_COUNT; id++) {
    struct analysis *each = table[id];
    if (!settings_want(&settings, id) || (each->start && !each->start()))
      continue;
    started |= UINT32_C(1) << id;
    consumers |= (uint32_t)(each->consume != NULL) << id;
    measures |= each->measures;
    analysis_set.wants |= each->wants;
    analysis_set.inputs |= each->inputs | each->late_inputs;
    each->thread_offset = reserve(&state_layout.thread_size, each->thread_size, 64);
    each->node_offset = reserve(&state_layout.node_size, each->node_size, 8);
    each->site_offset = reserve(&state_layout.site_size, each->site_size, 8);
  }
  state_layout.sites_have_nodes = analyses_want(WANTS_TREE);
  analysis_set.running = started;
  DEBUG_CHECK(inputs_are_noted_first());
}

uint64_t analyses_measures(void) { return measures; }

void analyses_start_thread(struct thread *thread) {
  DEBUG_CHECK(is_in_task() && thread_is_locked(thread));
  FOR_EACH (each, analysis_set.running, start_thread)
    if (!each->start_thread(thread))
      analysis_stop(id);
}

void analyses_consume(struct thread *thread, struct batch *batch, uint32_t audience) {
  DEBUG_CHECK(is_in_task() && thread_is_locked(thread));
  FOR_EACH (each, analysis_set.running & audience, consume)
    if (!each->consume(thread, batch))
      analysis_stop(id);
  FOR_EACH (each, analysis_set.running & audience, consume_late)
    if (!each->consume_late(thread, batch))
      analysis_stop(id);
}

uint32_t analyses_consume_streams(struct thread *thread, const struct stream_batch *batch) {
  DEBUG_CHECK(is_in_task() && thread_is_locked(thread));
  uint32_t audience = 0;
  FOR_EACH (each, analysis_set.running, consume) {
    enum taking taking =
        each->consume_streams ? each->consume_streams(thread, batch) : TAKING_DECLINED;
    if (taking == TAKING_FAILED)
      analysis_stop(id);
    audience |= (uint32_t)(taking == TAKING_DECLINED) << id;
  }
  return audience;
}

bool analyses_consume_records(struct thread *thread, struct record_batch *batch) {
  DEBUG_CHECK(is_in_task() && thread_is_locked(thread));
  uint32_t running = analysis_set.running & consumers;
  if (!running || running & (running - 1) || !settings.shortcuts)
    return false;
  enum analysis_id id = __builtin_ctz(running);
  const struct analysis *only = table[id];
  enum taking taking =
      only->consume_records ? only->consume_records(thread, batch) : TAKING_DECLINED;
  if (taking == TAKING_FAILED)
    analysis_stop(id);
  return taking != TAKING_DECLINED;
}

void analyses_flush(struct thread *thread) {
  DEBUG_CHECK(is_in_task() && thread_is_locked(thread));
  FOR_EACH (each, analysis_set.running, flush)
    each->flush(thread);
}

void analyses_resume(struct thread *thread) {
  DEBUG_CHECK(is_in_task() && thread_is_locked(thread));
  FOR_EACH (each, analysis_set.running, resume)
    each->resume(thread);
}

void analyses_end_thread(struct thread *thread) {
  DEBUG_CHECK(is_in_task() && thread_is_locked(thread));
  FOR_EACH (each, started, end_thread)
    each->end_thread(thread);
}

void analyses_reset_thread(struct thread *thread) {
  DEBUG_CHECK(is_in_task() && thread_is_locked(thread));
  FOR_EACH (each, started, reset_thread)
    each->reset_thread(thread);
}

void analyses_reset(void) {
  FOR_EACH (each, started, reset)
    each->reset();
}

void analyses_forked(void) {
  FOR_EACH (each, started, forked)
    each->forked();
}

void analyses_collect(struct collector *collector) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    DEBUG_CHECK(thread_is_locked(thread));
  struct profile *profile = collector_profile(collector);
  struct text names = {0};
  for (enum analysis_id id = 0; id < ANALYSIS_COUNT; id++) {
    if (!settings_want(&settings, id))
      continue;
    text_format(&names, "%s%s", text_size(&names) ? "," : "", analysis_name(id));
    if (!analysis_is_running(id))
      profile_add_note(
          profile, (struct note_row){.text = profile_format(
                                         profile,
                                         "%s ran out of memory and stopped, so it covers only the "
                                         "start of the run; raise MEMPROF_MEMORY_LIMIT",
                                         analysis_name(id))});
  }
  profile_set_fact(profile, "analyses", text_string(&names));
  text_release(&names);
  FOR_EACH (each, started, collect)
    each->collect(collector);
}
