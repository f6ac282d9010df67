/* A record of each live block. The caller holds the analysis's lock. */
#ifndef RUNTIME_ANALYSES_HEAP_BLOCKS_H
#define RUNTIME_ANALYSES_HEAP_BLOCKS_H

#include "runtime/analyses/heap/accounts.h"

/* Records never move, but one that has ended is used again. */
struct block {
  uint64_t address, size;  /* the size is 0 once it has ended */
  struct account *context; /* NULL once it has ended */
  uint64_t born;           /* on the analysis's clock */
  uint32_t gaps;           /* how many there had been in the accesses seen, at its birth */
  uint32_t number : 31, is_counted : 1;
};

static inline bool block_holds(const struct block *block, uint64_t address) {
  return address - block->address < block->size;
}

/* NULL outside all blocks. */
struct block *block_at(uint64_t address);
/* Any block that has one of these bytes, or NULL. */
struct block *block_within(uint64_t address, uint64_t size);
/* The bytes are no other block's. NULL without memory. */
struct block *block_add(struct block contents);
void block_remove(struct block *block);
/* The live block after `previous`, or the first if that is NULL; NULL at the end. */
struct block *block_next(const struct block *previous);

#endif
