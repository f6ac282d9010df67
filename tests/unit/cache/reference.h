/* The counting rules of docs/cache.md, written as plainly as they can be. */
#ifndef TESTS_UNIT_CACHE_REFERENCE_H
#define TESTS_UNIT_CACHE_REFERENCE_H

#include "simulator/level.h"

struct reference;

struct reference *reference_new(const struct geometry geometries[LEVEL_COUNT], bool prefetches);
void reference_free(struct reference *model);

void reference_access(struct reference *model, uint64_t address, uint64_t size, bool is_store,
                      struct misses *charged);
/* Of one line of I1, which must be on. */
void reference_fetch(struct reference *model, uint64_t address, struct misses *charged);

#endif
