/* Calls the analyses that are switched on. The thread that a function takes must be locked. */
#ifndef RUNTIME_DISPATCH_ANALYSES_H
#define RUNTIME_DISPATCH_ANALYSES_H

#include "runtime/events/analysis.h"

/* Starts those of the table that the settings ask for, and lays out their state. */
void analyses_start(struct analysis *const table[ANALYSIS_COUNT]);
/* A bit for each enum cost that they charge. */
uint64_t analyses_measures(void);

/* An audience has a bit for each analysis that is to get the events. */
#define EVERY_ANALYSIS UINT32_MAX
void analyses_consume(struct thread *thread, struct batch *batch, uint32_t audience);
/* Returns the audience that still needs the events one by one. */
uint32_t analyses_consume_streams(struct thread *thread, const struct stream_batch *batch);
/* Whether an analysis took the records, which then need no decoding. */
bool analyses_consume_records(struct thread *thread, struct record_batch *batch);

/* Each of these calls the callback of that name. */
void analyses_start_thread(struct thread *thread);
void analyses_flush(struct thread *thread);
void analyses_resume(struct thread *thread);
void analyses_end_thread(struct thread *thread);
void analyses_reset_thread(struct thread *thread);
void analyses_reset(void);
void analyses_forked(void);
void analyses_collect(struct collector *collector);

#endif
