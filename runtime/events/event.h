/* What a thread did, in order, as analyses see it. */
#ifndef RUNTIME_EVENTS_EVENT_H
#define RUNTIME_EVENTS_EVENT_H

#include "runtime/model/context.h"
#include "runtime/model/queue.h"
#include "runtime/model/run_settings.h"
#include "support/bounds.h"

enum event_kind {
  /* `site`, `address`, `size`, `clock`. A range arrives as one access for each line. */
  EVENT_LOAD,
  EVENT_STORE,
  /* `site`, `address`, `extent`. EVENT_FREE gives a block's address, and an extent only for
   * munmap. Stack variables are never freed. Allocations are seen even while a thread is off. */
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

/* What an access can miss. */
enum miss_level { MISS_D1, MISS_L2, MISS_LL, MISS_TLB1, MISS_TLB2, MISS_LEVEL_COUNT };

/* What one analysis can note in a batch for others, which declare it as an input. */
enum note {
  NOTE_OBJECTS = 1 << 0,      /* event.object */
  NOTE_CACHE_MISSES = 1 << 1, /* event_missed, for the caches */
  NOTE_TLB_MISSES = 1 << 2,   /* event_missed, for the TLB */
  NOTE_FILLS = 1 << 3,        /* batch.fills */
};

struct event {
  uint8_t kind;
  union {
    uint8_t missed_levels; /* of an access; see event_missed */
    bool
        is_partial; /* an entry or exit that we make up, as collection or a fiber starts or stops */
  };
  uint16_t size;
  uint32_t object; /* see runtime/data/objects.h */
  union {
    struct frame_site *site;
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

static inline void event_note_miss(struct event *access, enum miss_level level) {
  access->missed_levels |= 1U << level;
}
static inline bool event_missed(const struct event *access, enum miss_level level) {
  return access->missed_levels >> level & 1;
}
static inline bool event_missed_anything(const struct event *access) {
  return access->missed_levels;
}

static inline enum miss_level miss_level_of(enum level data_level) {
  if (data_level == LEVEL_D1)
    return MISS_D1;
  return data_level == LEVEL_L2 ? MISS_L2 : MISS_LL;
}

/* A range is one access for each line that it covers. */
static inline uint64_t range_pieces(uint64_t address, uint64_t size) {
  int shift = __builtin_ctzll(settings.line_size);
  return ((address + size - 1) >> shift) - (address >> shift) + 1;
}

/* Whether a site's access of this size is cut into such pieces. */
static inline bool is_cut_into_pieces(const struct mprof_site *site, uint64_t size) {
  return site->flags & MPROF_SITE_RANGE || size > MPROF_LARGEST_INLINE_ACCESS;
}

/* A line that an access brought into a data-side level. */
struct fill {
  uint32_t event; /* its index in the batch */
  uint32_t level;
  uint64_t line, evicted; /* addresses; `evicted` is NO_LINE if the way was empty */
};

#define NO_LINE UINT64_MAX

/* The most events in a batch. With their records, they fill half of a first-level cache. */
enum { BATCH_SIZE = 256, MOST_SIDE_ACCESSES = BATCH_SIZE / 2 };

/* What concerns only the caches: an access to the simulated stack, or a hint. */
struct side_access {
  uint32_t before; /* the index of the event that follows it */
  uint32_t kind;   /* of its request */
  uint64_t address;
  struct misses *charged;
};

struct batch {
  struct event *events;
  size_t count;
  /* The accesses among them. Telling those apart again in each analysis is unpredictable. */
  struct event *const *accesses;
  size_t access_count;
  bool counted;             /* false while the thread is warm: update the model, but no total */
  const struct fill *fills; /* in order */
  size_t fill_count;
  const struct side_access *side_accesses; /* in order */
  size_t side_access_count;
};

#define FOR_EACH_ACCESS(each, batch)                                                               \
  for (struct event *const *next_ = (batch)->accesses,                                             \
                           *const *end_ = next_ + (batch)->access_count, *each;                    \
       next_ != end_ && (each = *next_++, true);)

/* A line that a simulated cache lacked is likely to have its shadows missing from the real ones, so
 * any analysis may prefetch those. */
#define FOR_EACH_FILL(each, batch)                                                                 \
  for (const struct fill *each = (batch)->fills; each != (batch)->fills + (batch)->fill_count;     \
       each++)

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

/* From the lowest byte that a site touches to the highest. */
static inline struct bounds stream_bounds(const struct stream_batch *batch, size_t site) {
  uint64_t first = batch->firsts[site].address;
  uint64_t last = first + (batch->trips - 1) * (uint64_t)batch->streams[site].stride;
  return (struct bounds){min_u64(first, last), max_u64(first, last) + batch->firsts[site].size};
}

/* That of the last access, of which there must be one. */
static inline uint64_t stream_last_clock(const struct stream_batch *batch) {
  return batch->firsts[batch->count - 1].clock + (batch->trips - 1) * batch->ticks;
}

/* Records as the hooks queued them, for an analysis that decodes the commonest ones itself. */
struct record_batch {
  struct thread *thread;
  const struct record *records;
  size_t count;
  /* Gives the events of one record, which last until the next call, and returns their number. */
  size_t (*decode)(struct record_batch *batch, const struct record *record,
                   const struct event **events);
  /* The record of the innermost loop's header, as of the latest `decode`. */
  const struct frame *header_frame;
  uint64_t header_word;
};

/* Whether a record, which is not of an access, only begins another pass of the innermost loop. */
static inline bool record_iterates(const struct record_batch *batch, const struct record *record) {
  return record->word == batch->header_word &&
         frame_of_cells(record->subject) == batch->header_frame;
}

#endif
