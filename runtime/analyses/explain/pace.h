/* How densely the run is sampled: the period of the watched lines, and when each census is taken.
 */
#ifndef RUNTIME_ANALYSES_EXPLAIN_PACE_H
#define RUNTIME_ANALYSES_EXPLAIN_PACE_H

#include "runtime/model/thread.h"

struct pace {
  uint64_t began;         /* the clock at the start of this stretch */
  uint64_t gap;           /* in ticks, before the latest census */
  uint64_t access_weight; /* how many accesses each one of the latest census stands for */
  uint64_t random;
};

/* The process's period of watched lines, which only ever doubles. At 1, every access is watched. */
uint64_t pace_period(void);

void pace_start(void);
void pace_start_thread(struct pace *pace, struct watch *watch, uint32_t thread_number);

/* Accounts for so many visits and requests, after which a thread has so many watched lines. */
void pace_spend(uint64_t visits, uint64_t requests, uint64_t lines);

/* See the functions of explain.h that have these names. */
void pace_thin_out(struct watch *watch);
void pace_end_stretch(struct pace *pace, const struct watch *watch, uint64_t clock);
void pace_begin_stretch(struct pace *pace, struct watch *watch, uint64_t clock);

#endif
