#include "runtime/analyses/heap/blocks.h"

#include "runtime/data/extents.h"
#include "support/shadow.h"

static struct shadow records; /* by number, from 1 */
static struct extents numbers;
static uint32_t highest_number;
static struct block *unused; /* each has the next one's number as its address */

static struct block *numbered(uint64_t number) {
  return number ? shadow_find(&records, number, sizeof(struct block)) : NULL;
}

/* malloc(0) has an address of its own, by which it is freed. */
static bool assign(const struct block *block, uint32_t number) {
  return extents_assign(&numbers, block->address, max_u64(block->size, 1), number, ignore_loss);
}

struct block *block_at(uint64_t address) {
  return numbered(extents_get(&numbers, address));
}

struct block *block_within(uint64_t address, uint64_t size) {
  return numbered(extents_first_within(&numbers, address, max_u64(size, 1)));
}

struct block *block_add(struct block contents) {
  struct block *block = unused;
  if (block)
    unused = numbered(block->address);
  else if ((block = shadow_cell(&records, highest_number + 1, sizeof *block)))
    block->number = ++highest_number;
  if (!block || !assign(&contents, block->number))
    return NULL;
  contents.number = block->number;
  *block = contents;
  return block;
}

void block_remove(struct block *block) {
  assign(block, 0);
  *block = (struct block){.address = unused ? unused->number : 0, .number = block->number};
  unused = block;
}

struct block *block_next(const struct block *previous) {
  for (uint32_t number = previous ? previous->number + 1 : 1; number <= highest_number; number++)
    if (numbered(number)->context)
      return numbered(number);
  return NULL;
}
