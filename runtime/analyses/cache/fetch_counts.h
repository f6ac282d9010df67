/* The misses of each frame that belong to no site: those of each block's instructions, of its lines
 * of the simulated stack, and of its hints. Most have none, so they are made on demand. This is
 * hook-safe code. */
#ifndef RUNTIME_ANALYSES_CACHE_FETCH_COUNTS_H
#define RUNTIME_ANALYSES_CACHE_FETCH_COUNTS_H

#include "runtime/analyses/cache/cache.h"
#include "runtime/model/thread.h"

/* The stack's lines count as two more blocks: for the loads, and for the stores. */
static inline uint32_t frame_part(const struct frame *frame, bool is_store) {
  return frame->function->block_count + is_store;
}

/* Each hint counts as another. */
static inline uint32_t hint_part(const struct frame *frame, uint32_t hint) {
  return frame_part(frame, true) + 1 + hint;
}

static inline uint32_t part_count(const struct frame *frame) {
  return frame->function ? hint_part(frame, frame->function->hint_count) : 0;
}

/* NULL if the block has not missed. */
static inline struct misses *known_fetch_misses(const struct frame *frame, uint32_t block) {
  return frame->part_misses ? frame->part_misses[block] : NULL;
}

struct misses *make_fetch_misses(struct frame *frame, uint32_t block);

/* Likewise, but makes them if there is memory. */
static inline struct misses *fetch_misses_of(struct frame *frame, uint32_t block) {
  struct misses *misses = known_fetch_misses(frame, block);
  return likely(misses) ? misses : make_fetch_misses(frame, block);
}

/* Whom to charge for the stack or a hint. */
static inline struct misses *side_misses_of(struct thread *thread, struct frame *frame,
                                            uint32_t part) {
  struct misses *charged = thread->mode == MODE_ON ? fetch_misses_of(frame, part) : NULL;
  return charged ? charged : &caches_of(thread)->uncounted;
}

static inline struct request side_request(struct misses *charged, uint64_t address,
                                          enum request_kind kind) {
  return kind == REQUEST_EVICT ? eviction_of(charged, address)
                               : request_of(charged, address, sizeof(void *), kind);
}

#endif
