/* A visit is an access to a watched line, with the bytes that it is the first to use since the line
 * became the newest of its set. The sample of the explain analysis consists of these. */
#ifndef RUNTIME_EVENTS_VISIT_H
#define RUNTIME_EVENTS_VISIT_H

#include "runtime/events/event.h"
#include "runtime/model/segments.h"

struct request;

enum { MOST_VISIT_LOOPS = 6 };

/* The clock when a loop's current entry began, and when its current iteration did. */
struct loop_times {
  uint64_t entered, iterated;
};

struct visit {
  /* The access, with the levels that it missed, or else an allocation or a free, which must keep
   * its place among the accesses. */
  struct event event;
  uint32_t position; /* how many of its batch's requests came before it */
  bool is_in_census; /* it is one of a stretch in which every access is a visit */
  bool is_requested; /* it went to the caches, and so has `outcome` and `loops` */
  bool is_streamed;  /* `units` includes what later iterations will use */
  bool is_hot;    /* its line was; explain then says whether it hit, and was used again at once */
  uint64_t units; /* of the line that holds event.address: see unit_mask */
  struct hold hold;
  struct misses outcome; /* where the caches count its misses, in place of its site's */
  struct loop_times loops[MOST_VISIT_LOOPS]; /* innermost first */
};

/* Part of what a thread has queued, once the caches have run it. */
struct visit_batch {
  const struct request *requests;
  size_t request_count;
  struct event *burst; /* each request as an event, or NULL unless a burst is under way */
  struct visit *visits;
  size_t visit_count;
  uint32_t first_position; /* of requests[0] */
  bool counted;
};

#endif
