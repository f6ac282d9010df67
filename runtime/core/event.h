/* What a thread did, in order, as analyses see it. */
#ifndef RUNTIME_CORE_EVENT_H
#define RUNTIME_CORE_EVENT_H

#include "runtime/core/context.h"

enum event_kind {
  /* `use`, `address`, `size`, `clock`. A range arrives as one access for each line. */
  EVENT_LOAD,
  EVENT_STORE,
  /* `use`, `address`, `extent`. A death gives the address of a birth, and an extent only for
   * munmap. Stack variables have births alone. Allocations are seen even while a thread is off. */
  EVENT_STACK_ALLOCATE,
  EVENT_ALLOCATE,
  EVENT_RESIZE, /* in place, keeping the contents */
  EVENT_FREE,
  /* `node`, `clock`. Entries and exits always pair up, and a recursive call enters its node again.
   * Entering a loop begins its first pass, and EVENT_ITERATE each later one. The last pass of a
   * loop that tests at the top is only that test. */
  EVENT_ENTER,
  EVENT_ITERATE,
  EVENT_LEAVE,
};

enum event_flag {
  /* An entry or exit that we make up, because collection or a fiber starts or stops mid-way. */
  EVENT_PARTIAL = 1 << 0,
  /* Noted by the cache analysis. */
  EVENT_MISSED_D1 = 1 << 1,
  EVENT_MISSED_L2 = 1 << 2,
  EVENT_MISSED_LL = 1 << 3,
  /* Noted by the TLB analysis. */
  EVENT_MISSED_TLB1 = 1 << 4,
  EVENT_MISSED_TLB2 = 1 << 5,
};

struct event {
  uint8_t kind, flags;
  uint16_t size;
  uint32_t object; /* noted by the objects analysis: see data.h */
  union {
    struct use *use;
    struct node *node;
  };
  union {
    uint64_t address;
    uint64_t cycles; /* of an entry or exit, under MEMPROF_CYCLES */
  };
  union {
    uint64_t clock; /* MPROF_TICKS_PER_INSTRUCTION for each instruction of the thread */
    uint64_t extent;
  };
};

static inline bool event_is_access(const struct event *event) { return event->kind <= EVENT_STORE; }

/* A line that an access brought into a data-side level. */
struct fill {
  uint32_t event; /* its index in the batch */
  uint32_t level;
  uint64_t line, evicted; /* addresses; `evicted` is NO_LINE if the way was empty */
};

#define NO_LINE UINT64_MAX

/* The most events in a batch. With their records, they fill half of a first-level cache. */
enum { BATCH_SIZE = 256 };

struct batch {
  struct event *events;
  size_t count;
  /* The accesses among them. Telling those apart again in each analysis is unpredictable. */
  struct event *const *accesses;
  size_t access_count;
  bool counted; /* false while the thread is warm: update the model, but no total */
  /* In order; noted by the cache analysis if some analysis has WANTS_FILLS. */
  const struct fill *fills;
  size_t fill_count;
};

/* The rest of an entry of the thread's innermost loop, whose current pass has only just begun.
 * Each of `trips` passes makes the same accesses, at addresses that step by a constant. */
struct stream_batch {
  const struct event *firsts; /* the accesses of the first pass */
  const struct mprof_stream *streams;
  size_t count;
  uint64_t trips;
  uint64_t ticks; /* of the clock, in each pass */
  bool counted;
};

#endif
