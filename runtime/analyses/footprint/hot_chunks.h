/* The most referenced chunks, for MEMPROF_TOP_CHUNKS. */
#ifndef RUNTIME_ANALYSES_FOOTPRINT_HOT_CHUNKS_H
#define RUNTIME_ANALYSES_FOOTPRINT_HOT_CHUNKS_H

#include "runtime/analyses/footprint/marks.h"
#include "runtime/collect/collect.h"

/* Any thread may call this at any time. False without memory. */
bool hot_chunks_add(enum mark mark, uint64_t address, uint64_t size);
void hot_chunks_reset(void);
void hot_chunks_collect(struct collector *collector);

#endif
