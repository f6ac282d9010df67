/* What hooks record for later, so that analyses run in batches and not once for each access. */
#ifndef RUNTIME_MODEL_QUEUE_H
#define RUNTIME_MODEL_QUEUE_H

#include "memprof/contract.h"

#include <stdbool.h>
#include <stdint.h>

/* An access as its hook received it, or another record in the same four words. */
struct record {
  void *subject;
  uint64_t word, clock, address;
};

/* The top of a record's word says what it is; 0 is an access. */
#define RECORD_KIND_MASK (UINT64_C(7) << 61)
#define RECORD_SITE (UINT64_C(1) << 61)  /* with a site word */
#define RECORD_BLOCK (UINT64_C(2) << 61) /* with a block; the address is the stack pointer */
#define RECORD_LIFETIME                                                                            \
  (UINT64_C(3) << 61) /* of a frame_site, with an event's kind; the clock is its extent */
#define RECORD_CYCLES (UINT64_C(4) << 61) /* the address is the time-stamp counter */
#define RECORD_SIDE (UINT64_C(5) << 61)   /* of a struct misses, with a request's kind */

#define LARGEST_RECORDED_SIZE ((UINT64_C(1) << 38) - 1)

/* Only its thread appends. Whoever holds the thread's lock may take records. */
struct queue {
  struct record *_Atomic next; /* stored with release, once the record before it is whole */
  struct record *end, *taken, *records;
};

/* The word of an access, and its parts. */
static inline uint64_t access_word_of(uint32_t site, uint64_t size, bool is_store) {
  return site << MPROF_ACCESS_SITE_SHIFT | size << MPROF_ACCESS_SIZE_SHIFT | is_store;
}
static inline uint64_t access_word(uint32_t site, const struct mprof_site *row) {
  return access_word_of(site, row->size, row->kind == MPROF_SITE_STORE);
}
static inline uint32_t access_site(uint64_t word) {
  return (uint32_t)word >> MPROF_ACCESS_SITE_SHIFT;
}
static inline uint32_t access_size(uint64_t word) {
  return (uint8_t)word >> MPROF_ACCESS_SIZE_SHIFT;
}
static inline bool access_is_store(uint64_t word) { return word & 1; }

/* The parts of a site word. */
static inline uint32_t site_word_index(uint64_t word) { return word % (1U << MPROF_SITE_BITS); }
static inline uint64_t site_word_size(uint64_t word) { return word >> MPROF_SITE_BITS; }

#endif
