/* One set of an LRU level. Ways are kept newest first, so a look-up is one pass that compares
 * each and shifts it along. A way holds (line + 1) << 1, plus 1 if dirty, or 0 if it is empty. */
#ifndef RUNTIME_CACHE_LRU_H
#define RUNTIME_CACHE_LRU_H

#include <stdint.h>

enum { WAY_DIRTY = 1, LRU_ROW_MULTIPLE = 8 };

static inline uint64_t way_of_line(uint64_t line) { return (line + 1) << 1; }
static inline uint64_t line_of_way(uint64_t way) { return (way >> 1) - 1; }

/* Takes out the way that has `tag`, or else the oldest, and returns it. The ways before it move
 * along, and way 0 is left for the caller to set. The row is padded to LRU_ROW_MULTIPLE ways. */
typedef uint64_t lru_kernel(uint64_t *row, uint32_t ways, uint64_t tag);

lru_kernel lru_take_portable, lru_take_avx2, lru_take_avx512;

/* The fastest that this processor can run. */
lru_kernel *lru_best_kernel(void);

#endif
