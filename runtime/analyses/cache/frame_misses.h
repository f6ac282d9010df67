/* The misses of each frame that belong to no site: those of its lines of the simulated stack, and
 * of its parts, which are its blocks' instructions and then its hints. Most have none, so they are
 * made on demand. This is hook-safe code. */
#ifndef RUNTIME_ANALYSES_CACHE_FRAME_MISSES_H
#define RUNTIME_ANALYSES_CACHE_FRAME_MISSES_H

#include "runtime/analyses/cache/cache.h"
#include "runtime/model/thread.h"

static inline uint32_t hint_part(const struct frame *frame, uint32_t hint) {
  return frame->function->block_count + hint;
}

static inline uint32_t part_count(const struct frame *frame) {
  return frame->function ? hint_part(frame, frame->function->hint_count) : 0;
}

/* NULL if the part has not missed. */
static inline struct misses *known_part_misses(const struct frame *frame, uint32_t part) {
  return frame->part_misses ? frame->part_misses[part] : NULL;
}

/* Both tell whom to charge, which is nobody unless the frame's thread is on. */
struct misses *part_misses_of(struct frame *frame, uint32_t part);
struct misses *stack_misses_of(struct frame *frame, bool is_store);

/* For the stack or a hint. */
static inline struct request side_request(struct misses *charged, uint64_t address,
                                          enum request_kind kind) {
  return kind == REQUEST_EVICT ? eviction_of(charged, address)
                               : request_of(charged, address, sizeof(void *), kind);
}

#endif
