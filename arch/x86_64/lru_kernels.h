/* Searching one set of an LRU cache with vector instructions. Its ways are kept newest first. */
#ifndef ARCH_X86_64_LRU_KERNELS_H
#define ARCH_X86_64_LRU_KERNELS_H

#include <stdint.h>

/* A way is a tag, plus WAY_DIRTY. A set's row is padded to a multiple of LRU_ROW_MULTIPLE ways. */
enum { WAY_DIRTY = 1, LRU_ROW_MULTIPLE = 8 };

/* Takes out the way that has `tag`, or else the oldest, and returns it. The ways before it move
 * along, and way 0 is left for the caller to set. */
typedef uint64_t lru_kernel(uint64_t *row, uint32_t ways, uint64_t tag);

/* The kernels that this processor can run, from the fastest at rank 0; NULL beyond the last. */
lru_kernel *lru_vector_kernel(unsigned rank);

#endif
