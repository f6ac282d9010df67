/* The lines on which explain looks for sharing, of two kinds. Watched lines show what is spread
 * over much data, and each stands for many. Hot lines are those in which censuses meet one address
 * again, and stand only for themselves. */
#ifndef RUNTIME_ANALYSES_EXPLAIN_SHARED_SAMPLE_H
#define RUNTIME_ANALYSES_EXPLAIN_SHARED_SAMPLE_H

#include "runtime/events/visit.h"
#include "runtime/sharing/shared_lines.h"

struct explain_thread;

struct shared_sample {
  struct shared_lines lines;
  uint64_t met[1024]; /* addresses that censuses met lately, by a hash */
};

/* Takes any visit, whose object has been noted, or an allocation. False without memory. */
bool shared_sample_take(struct explain_thread *state, const struct visit *visit);

void shared_sample_collect(struct collector *collector);

#endif
