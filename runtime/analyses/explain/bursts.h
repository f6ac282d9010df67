/* A burst gives every request to an ideal first-level cache: at first only to fill it, and then to
 * tell which misses are conflicts. The gaps between bursts lengthen with the run. */
#ifndef RUNTIME_ANALYSES_EXPLAIN_BURSTS_H
#define RUNTIME_ANALYSES_EXPLAIN_BURSTS_H

#include "runtime/analyses/explain/recent_lines.h"
#include "runtime/events/event.h"

struct explain_thread;

/* Lengths are in requests. */
struct bursts {
  struct recent_lines ideal;
  enum { BURST_MEASURING, BURST_WAITING, BURST_WARMING } phase;
  uint64_t left;            /* of the phase */
  uint64_t requests, ended; /* so far, and when the previous burst ended */
  uint64_t number, weight;  /* of the latest burst */
};

/* False without memory. */
bool bursts_start(struct bursts *bursts);
void bursts_release(struct bursts *bursts);

static inline bool burst_is_due(const struct bursts *bursts) {
  return bursts->phase != BURST_WAITING;
}

/* For requests that belong to no burst. */
void bursts_pass(struct bursts *bursts, uint64_t requests);

/* Takes a request, with the levels that it missed. Its site may be NULL. False without memory. */
bool burst_take(struct explain_thread *state, struct event *access, bool counted);

#endif
