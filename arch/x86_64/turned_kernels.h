/* Using a line in each of several neighbouring sets of an LRU cache, with a set to each lane of a
 * vector. The cache is laid out way by way, newest first. A way is as in packed_set.h. */
#ifndef ARCH_X86_64_TURNED_KERNELS_H
#define ARCH_X86_64_TURNED_KERNELS_H

#include <stdint.h>

enum { TURNED_SETS = 64, MOST_TURNED_LANES = 16 };

struct turned_cache {
  uint32_t *ways; /* aligned for the widest vector */
  uint32_t way_count;
};

/* Fewer than 64 lines. Their key goes up by 2 where they wrap round the sets. */
struct turned_run {
  uint32_t first_set, count;
  uint32_t key, dirty;
};

/* A bit for each line. */
struct turned_outcome {
  uint64_t absent, written_back;
};

/* `former` is given what each line's way held before. Up to MOST_TURNED_LANES elements on either
 * side of those are overwritten. */
typedef struct turned_outcome turned_kernel(struct turned_cache cache, struct turned_run run,
                                            uint32_t *former);

/* The kernels that this processor can run, from the fastest at rank 0; NULL beyond the last. */
turned_kernel *turned_vector_kernel(unsigned rank);

#endif
