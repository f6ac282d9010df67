/* A pool is raw storage, such as an arena's blocks. It is split into parts, each an object of its
 * own, by the struct or else the pointer through which an access reaches it. */
#ifndef RUNTIME_DATA_POOLS_H
#define RUNTIME_DATA_POOLS_H

#include "runtime/data/objects.h"

/* An owner is an object's number, and a bit that spares other objects the search for a part. */
static inline uint32_t owner_of(uint32_t object, uint32_t storage) {
  return object << 1 | (object && storage != MPROF_STORAGE_TYPED);
}
static inline uint32_t object_in(uint32_t owner) { return owner >> 1; }
static inline bool is_pool(uint32_t owner) { return owner & 1; }

struct part {
  uint32_t pool, object;
  uint32_t header; /* so many bytes at the start of each block are the pool's own */
};

/* The part that an access reaches, which may be the pool itself. NO_OBJECT is the pool of all the
 * data that has no owner. For a task. */
struct part part_reached(const struct frame_site *site, uint32_t pool);

#endif
