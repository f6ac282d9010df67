/* The analyses that are switched on, taken together. */
#ifndef RUNTIME_CORE_ANALYSES_H
#define RUNTIME_CORE_ANALYSES_H

#include "runtime/core/analysis.h"

#include <stdatomic.h>

extern struct analyses {
  uint32_t consumers; /* likewise, if it takes events */
  unsigned wants;
  uint64_t measures;
  size_t thread_size, node_size, use_size; /* with the core's own part */
  _Atomic uint32_t running;                /* a bit for each that has not run out of memory */
} analyses;

static inline bool analysis_is_running(enum analysis_id id) {
  return atomic_load_explicit(&analyses.running, memory_order_relaxed) >> id & 1;
}

/* It has run out of memory. */
void analysis_stop(enum analysis_id id);

/* Each of these calls the callback of that name. */
void analyses_start(void);
void analyses_start_thread(struct thread *thread);
/* An audience has a bit for each analysis that is to get the events. */
#define EVERY_ANALYSIS UINT32_MAX
void analyses_consume(struct thread *thread, struct batch *batch, uint32_t audience);
/* Returns the audience that still needs them one by one. */
uint32_t analyses_consume_streams(struct thread *thread, const struct stream_batch *batch);
/* Whether an analysis took the records, which then need no cooking. */
bool analyses_consume_records(struct thread *thread, const struct record *records, size_t count);
void analyses_resume(struct thread *thread);
void analyses_end_thread(struct thread *thread);
void analyses_reset_thread(struct thread *thread);
void analyses_reset(void);
void analyses_forked(void);
void analyses_collect(struct collector *collector);

#endif
