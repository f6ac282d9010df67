/* One set of an LRU level. Ways are kept newest first, so a look-up is one pass that compares
 * each and shifts it along. A way holds (line + 1) << 1, plus 1 if dirty, or 0 if it is empty. */
#ifndef SIMULATOR_LRU_H
#define SIMULATOR_LRU_H

#include "arch/x86_64/lru_kernels.h"

static inline uint64_t way_of_line(uint64_t line) { return (line + 1) << 1; }
static inline uint64_t line_of_way(uint64_t way) { return (way >> 1) - 1; }

lru_kernel lru_take_portable;

/* The fastest that this processor can run. */
lru_kernel *lru_best_kernel(void);

#endif
