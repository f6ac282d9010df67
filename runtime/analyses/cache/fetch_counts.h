/* The instruction misses of each block in each frame. Most have none, so they are made on demand.
 * This is hook-safe code. */
#ifndef RUNTIME_ANALYSES_CACHE_FETCH_COUNTS_H
#define RUNTIME_ANALYSES_CACHE_FETCH_COUNTS_H

#include "runtime/analyses/cache/cache.h"

/* NULL if the block has not missed. */
struct misses *known_fetch_misses(const struct frame *frame, uint32_t block);

/* Likewise, but makes them if there is memory. */
struct misses *fetch_misses_of(const struct frame *frame, uint32_t block);

#endif
