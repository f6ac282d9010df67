/* The misses of each frame that belong to no site: those of each block's instructions, and those of
 * its lines of the simulated stack. Most have none, so they are made on demand. This is hook-safe
 * code. */
#ifndef RUNTIME_ANALYSES_CACHE_FETCH_COUNTS_H
#define RUNTIME_ANALYSES_CACHE_FETCH_COUNTS_H

#include "runtime/analyses/cache/cache.h"

/* The stack's lines count as two more blocks: for the loads, and for the stores. */
static inline uint32_t frame_part(const struct frame *frame, bool is_store) {
  return frame->function->block_count + is_store;
}

static inline uint32_t part_count(const struct frame *frame) {
  return frame->function ? frame_part(frame, true) + 1 : 0;
}

/* NULL if the block has not missed. */
struct misses *known_fetch_misses(const struct frame *frame, uint32_t block);

/* Likewise, but makes them if there is memory. */
struct misses *fetch_misses_of(const struct frame *frame, uint32_t block);

#endif
