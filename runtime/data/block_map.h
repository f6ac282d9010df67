/* The live blocks of the heap, each with a value that is not 0. A block that begins its life where
 * another lies ends that one's, whose free was not seen. The exception saves small blocks a search:
 * they only hide what is left of a larger one. Tasks of any thread may use it at once. */
#ifndef RUNTIME_DATA_BLOCK_MAP_H
#define RUNTIME_DATA_BLOCK_MAP_H

#include "runtime/data/extents.h"
#include "runtime/data/small_blocks.h"

/* Zero-initialise it. */
struct block_map {
  struct small_blocks small;
  struct extents others;
};

/* 0 outside all blocks. */
static inline uint32_t block_map_get(struct block_map *map, uint64_t address) {
  uint32_t value = small_blocks_get(&map->small, address);
  return value ? value : extents_get(&map->others, address);
}

/* Adds a block or, if `value` is 0, unmaps these bytes. False without memory. */
static inline bool block_map_assign(struct block_map *map, uint64_t address, uint64_t size,
                                    uint32_t value, loss_handler *lose) {
  if (value && small_blocks_add(&map->small, address, size, value, lose))
    return true;
  small_blocks_clear(&map->small, address, size, lose);
  return extents_assign(&map->others, address, size, value, lose);
}

/* Removes the block that starts at an address, and returns its size; 0 if there is none. */
static inline uint64_t block_map_remove(struct block_map *map, uint64_t address,
                                        loss_handler *lose) {
  uint64_t size = small_blocks_remove(&map->small, address, lose);
  if (size)
    return size;
  size = extents_size_at(&map->others, address);
  return extents_assign(&map->others, address, size, 0, lose) ? size : 0;
}

#endif
