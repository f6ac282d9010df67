/* The usual kind of level, made quick: LRU and write-allocate, with 64-byte
 * lines, at most 16 ways and, but for LL, a power of two of sets. Ways are packed into 32 bits, so
 * that a set fits one or two vector registers. A run of lines is quicker still: in the outer levels
 * neighbouring sets mostly hold the same keys, and what happens to one can be copied to the next.
 *
 * A way has room for 31 bits of the address above the set's number. In a large level that is all of
 * them. A small one notes the bits beyond for each region of the address space, and should two
 * regions ever clash, it widens its ways and goes on as level.c has it. */
#ifndef SIMULATOR_PACKED_H
#define SIMULATOR_PACKED_H

#include "simulator/level.h"

/* Given that no request is longer than USUAL_LINE. */
bool packed_suits(const struct cache_level *level);

/* Returns the first request that it did not run: `end`, unless the level is now wide. */
const struct request *packed_run(struct cache_level *level, const struct request *request,
                                 const struct request *end, bool is_contended);

#endif
