/* Which bytes of the heap have been read, and which written: two bits for each, kept only where
 * there were accesses. The caller holds the analysis's lock. */
#ifndef RUNTIME_ANALYSES_HEAP_USAGE_H
#define RUNTIME_ANALYSES_HEAP_USAGE_H

#include <stdbool.h>
#include <stdint.h>

struct usage {
  uint64_t read, written, either; /* distinct bytes */
};

/* False without memory. */
bool usage_mark(uint64_t address, uint64_t size, bool is_store);
/* `count` accesses of `size` bytes, each `stride` above the last. */
bool usage_mark_stream(uint64_t address, uint64_t stride, uint64_t size, uint64_t count,
                       bool is_store);
void usage_prefetch(uint64_t address);
struct usage usage_count(uint64_t address, uint64_t size);
void usage_clear(uint64_t address, uint64_t size);

#endif
