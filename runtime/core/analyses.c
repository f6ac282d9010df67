#include "runtime/core/analyses.h"

#include "runtime/core/collect.h"
#include "runtime/core/thread.h"

static const struct {
  struct analysis *analysis;
  const char *name;
} table[] = {
#define ANALYSIS(identifier, name, in_all, needs, answers) {&name##_analysis, #name},
#include "runtime/settings/analyses.def"
#undef ANALYSIS
};

struct analyses analyses;
struct settings settings;

/* Those whose start succeeded, and that so have state to end, reset and collect. */
static uint32_t started;

#define FOR_EACH(each, set, callback)                                                              \
  for (enum analysis_id id = 0; id < ANALYSIS_COUNT; id++)                                         \
    for (struct analysis *each = table[id].analysis; each && (set) >> id & 1 && each->callback;    \
         each = NULL)

void analysis_stop(enum analysis_id id) { analyses.running &= ~(UINT32_C(1) << id); }

static size_t reserve(size_t *total, size_t size, size_t alignment) {
  size_t offset = size ? align_up(*total, alignment) : *total;
  *total = offset + size;
  return offset;
}

void analyses_start(void) {
  analyses.thread_size = sizeof(struct thread);
  analyses.node_size = sizeof(struct node);
  analyses.use_size = sizeof(struct use);
  analyses.wants = settings.shortcuts ? 0 : WANTS_ACCESSES;
  for (enum analysis_id id = 0; id < ANALYSIS_COUNT; id++) {
    struct analysis *each = table[id].analysis;
    if (!settings_want(&settings, id) || (each->start && !each->start()))
      continue;
    started |= UINT32_C(1) << id;
    analyses.consumers |= (uint32_t)(each->consume != NULL) << id;
    analyses.wants |= each->wants;
    analyses.measures |= each->measures;
    each->thread_offset = reserve(&analyses.thread_size, each->thread_size, 64);
    each->node_offset = reserve(&analyses.node_size, each->node_size, 8);
    each->use_offset = reserve(&analyses.use_size, each->use_size, 8);
  }
  analyses.running = started;
}

void analyses_start_thread(struct thread *thread) {
  FOR_EACH (each, analyses.running, start_thread)
    if (!each->start_thread(thread))
      analysis_stop(id);
}

void analyses_consume(struct thread *thread, struct batch *batch, uint32_t audience) {
  FOR_EACH (each, analyses.running & audience, consume)
    if (!each->consume(thread, batch))
      analysis_stop(id);
  FOR_EACH (each, analyses.running & audience, consume_late)
    if (!each->consume_late(thread, batch))
      analysis_stop(id);
}

uint32_t analyses_consume_streams(struct thread *thread, const struct stream_batch *batch) {
  uint32_t audience = 0;
  FOR_EACH (each, analyses.running, consume) {
    enum taking taking =
        each->consume_streams ? each->consume_streams(thread, batch) : TAKING_DECLINED;
    if (taking == TAKING_FAILED)
      analysis_stop(id);
    audience |= (uint32_t)(taking == TAKING_DECLINED) << id;
  }
  return audience;
}

bool analyses_consume_records(struct thread *thread, const struct record *records, size_t count) {
  uint32_t running = analyses.running & analyses.consumers;
  if (!running || running & (running - 1) || !settings.shortcuts)
    return false;
  enum analysis_id id = __builtin_ctz(running);
  const struct analysis *only = table[id].analysis;
  enum taking taking =
      only->consume_records ? only->consume_records(thread, records, count) : TAKING_DECLINED;
  if (taking == TAKING_FAILED)
    analysis_stop(id);
  return taking != TAKING_DECLINED;
}

void analyses_resume(struct thread *thread) {
  FOR_EACH (each, analyses.running, resume)
    each->resume(thread);
}

void analyses_end_thread(struct thread *thread) {
  FOR_EACH (each, started, end_thread)
    each->end_thread(thread);
}

void analyses_reset_thread(struct thread *thread) {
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
  struct profile *profile = collector_profile(collector);
  struct text names = {0};
  for (enum analysis_id id = 0; id < ANALYSIS_COUNT; id++) {
    if (!settings_want(&settings, id))
      continue;
    text_format(&names, "%s%s", text_size(&names) ? "," : "", table[id].name);
    if (!analysis_is_running(id))
      profile_add_note(
          profile, (struct note_row){.text = profile_format(
                                         profile,
                                         "%s ran out of memory and stopped, so it covers only the "
                                         "start of the run; raise MEMPROF_MEMORY_LIMIT",
                                         table[id].name)});
  }
  profile_set_fact(profile, "analyses", text_string(&names));
  text_release(&names);
  FOR_EACH (each, started, collect)
    each->collect(collector);
}
