/* One of D1, L2 and LL. A level is a filter: it takes a list of requests, in order, and passes on
 * its misses and write-backs as a list for the next. No level invalidates another. */
#ifndef SIMULATOR_LEVEL_H
#define SIMULATOR_LEVEL_H

#include "arch/x86_64/turned_kernels.h"
#include "simulator/lru.h"
#include "simulator/misses.h"
#include "simulator/shape.h"
#include "support/lock.h"
#include "support/memory.h"

/* The low byte of a probe's access word is the form of its request. */
enum request_kind {
  REQUEST_READ = 0,
  REQUEST_WRITE = 1,
  REQUEST_UPDATE = 1 << 20 | 1, /* a read, and then a write of the same line */
  REQUEST_FETCH = 2 << 20,      /* missed I1, and so passes D1 by */
  /* Dirties its bytes in the first level that holds them, and changes no order. */
  REQUEST_WRITE_BACK = 3 << 20,
  REQUEST_EVICT = 4 << 20, /* takes its line out of every level */
};

enum { USUAL_LINE = 64, SETS_IN_GROUP = 64, LONGEST_RUN = SETS_IN_GROUP - 1 };

/* An access, and perhaps a run of others like it, each USUAL_LINE bytes after the last. */
struct request {
  struct misses *charged;
  uint64_t address;
  /* Its kind, size and repeats. As separate fields they would stall every copy that follows. */
  uint64_t form;
};

enum { FORM_KIND_MASK = 7 << 20 | 1, FORM_SIZE_SHIFT = 1, FORM_REPEATS_SHIFT = 33 };
/* A form has room for a tag, which the levels only pass on with its request. */
enum { FORM_TAG_SHIFT = 23, TAG_COUNT = 1 << 9 };
/* It crosses a multiple of USUAL_LINE. A write-back is cut at lines instead. */
#define FORM_STRADDLES (UINT64_C(1) << 32)

/* For an access that does not straddle. */
ALWAYS_INLINE uint64_t simple_form(enum request_kind kind, uint64_t size) {
  return size << FORM_SIZE_SHIFT | kind;
}

ALWAYS_INLINE struct request request_of(struct misses *charged, uint64_t address, uint64_t size,
                                        enum request_kind kind) {
  bool straddles = address % USUAL_LINE + size > USUAL_LINE;
  return (struct request){charged, address, simple_form(kind, size) | straddles * FORM_STRADDLES};
}

/* It claims to straddle, which keeps it out of the loops for simple requests at no cost to them. */
ALWAYS_INLINE struct request eviction_of(struct misses *charged, uint64_t address) {
  return (struct request){charged, address, simple_form(REQUEST_EVICT, 1) | FORM_STRADDLES};
}

ALWAYS_INLINE enum request_kind request_kind(const struct request *request) {
  return (enum request_kind)(request->form & FORM_KIND_MASK);
}

ALWAYS_INLINE uint64_t request_size(const struct request *request) {
  return (uint16_t)(request->form >> FORM_SIZE_SHIFT);
}

ALWAYS_INLINE uint64_t request_count(const struct request *request) {
  return (request->form >> FORM_REPEATS_SHIFT) + 1;
}

ALWAYS_INLINE uint64_t request_last_byte(const struct request *request) {
  return request->address + (request_count(request) - 1) * USUAL_LINE + request_size(request) - 1;
}

ALWAYS_INLINE uint32_t request_tag(const struct request *request) {
  return (request->form >> FORM_TAG_SHIFT) % TAG_COUNT;
}

/* One access, within one line. */
ALWAYS_INLINE bool request_is_simple(const struct request *request) {
  return request->form < FORM_STRADDLES;
}

/* `count` accesses like a request's, from another address. */
ALWAYS_INLINE struct request request_run(const struct request *request, uint64_t address,
                                         uint64_t count) {
  uint64_t one = request->form % (UINT64_C(1) << FORM_REPEATS_SHIFT);
  return (struct request){request->charged, address, one | (count - 1) << FORM_REPEATS_SHIFT};
}

/* A level's lines. Threads that share the level have copies of this. */
struct level_storage {
  struct shape shape;
  char *sets;
  struct group_lock {
    _Alignas(USUAL_LINE) struct lock lock;
  } * locks; /* if it is shared */
};

ALWAYS_INLINE struct lock *lock_of(const struct level_storage *storage, uint64_t set) {
  return &storage->locks[set / SETS_IN_GROUP].lock;
}

enum { PREFETCH_SLOTS = 8, PASSED_REQUESTS = 512, PACKED_REGION_BITS = 11 };

struct cache_level;
/* Is told of each line that a request lacks. `address` is UINT64_MAX if the line is not brought in,
 * and `evicted` if no other leaves. */
typedef void fill_listener(struct cache_level *level, const struct request *request,
                           uint64_t address, uint64_t evicted);

/* Is told of each line that is evicted to fetch the one at `address`. It may come and go. */
typedef void eviction_listener(struct cache_level *level, const struct misses *charged,
                               uint64_t address, uint64_t evicted);

/* One thread's use of a level. */
struct cache_level {
  struct level_storage storage;
  enum depth depth;
  struct cache_level *next; /* NULL for the last */
  lru_kernel *kernel;
  fill_listener *filled;      /* or NULL */
  eviction_listener *evicted; /* or NULL */
  bool is_packed;             /* see packed.h; the same for all who share the rows */
  bool is_turned;             /* this and the next two: see turned.h */
  int64_t turning_credit;
  turned_kernel *turned_kernel;
  bool prefetches;
  struct prefetch_slot {
    uint64_t tag; /* the last line + 1 */
    int64_t streak;
  } slots[PREFETCH_SLOTS];
  uint32_t regions[1 << PACKED_REGION_BITS];
  size_t passed_count;
  struct request passed[PASSED_REQUESTS];
};

/* False without memory. A level that is off takes none. */
bool storage_start(struct level_storage *storage, const struct geometry *geometry, bool is_shared);
void storage_release(struct level_storage *storage);

/* Simulates this level and all beyond it. */
void level_run(struct cache_level *level, const struct request *requests, size_t count,
               bool is_contended);
/* Has the next level run what this one has passed on. */
void level_pass_on(struct cache_level *level, bool is_contended);

#endif
