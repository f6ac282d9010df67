/* Small heap blocks, each with a value, in one byte for every 32 of the heap.
 *
 * A zone of 64 KiB has a palette of the pairs of value and size that occur in it, and a mark for
 * each slot of 32 bytes: 0, or the palette's index for a block that starts there and the half in
 * which it does. A longer block keeps the low bits of its size in its next mark, which spares the
 * palette. So the block around an address is found in one word of marks. Tasks of any thread may
 * use it at once. */
#ifndef RUNTIME_DATA_SMALL_BLOCKS_H
#define RUNTIME_DATA_SMALL_BLOCKS_H

#include "runtime/data/extents.h"
#include "support/shadow.h"

/* Zero-initialise it. */
struct small_blocks {
  struct shadow zones;
  struct lock lock; /* for adding zones */
  struct arena store;
};

/* 0 outside all blocks. */
uint32_t small_blocks_get(const struct small_blocks *blocks, uint64_t address);

/* Removes the blocks that a new one overlaps. False if it does not fit this form: it is too large
 * or misaligned, its slot or its zone's palette is taken, or there is no memory. */
bool small_blocks_add(struct small_blocks *blocks, uint64_t address, uint64_t size, uint32_t value,
                      loss_handler *lose);

/* Removes the block that starts at an address, and returns its size; 0 if there is none. */
uint64_t small_blocks_remove(struct small_blocks *blocks, uint64_t address, loss_handler *lose);

/* Removes every block that has any of these bytes. */
void small_blocks_clear(struct small_blocks *blocks, uint64_t address, uint64_t size,
                        loss_handler *lose);

#endif
