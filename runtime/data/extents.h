/* Stretches of addresses that never overlap, each with a value that is not 0.
 *
 * A page that lies wholly inside an extent holds only its value, in a tree where a terabyte costs
 * as little as a page. Any other has a sorted list, with 8 bytes for each piece of an extent.
 * Tasks of any thread may use it at once. */
#ifndef RUNTIME_DATA_EXTENTS_H
#define RUNTIME_DATA_EXTENTS_H

#include "support/ranges.h"

/* Told of bytes that no longer have a value. It may be called several times for one extent. */
typedef void loss_handler(uint32_t value, uint64_t bytes);

static inline void ignore_loss(uint32_t value, uint64_t bytes) { (void)value, (void)bytes; }

enum { EXTENTS_LIST_SIZES = 12, EXTENTS_LOCKS = 64 };

/* Zero-initialise it. */
struct extents {
  struct ranges pages;
  struct {
    _Alignas(64) struct lock lock;
  } stripes[EXTENTS_LOCKS];
  struct lock store_lock; /* for the two below */
  struct arena store;
  struct piece_list *unused[EXTENTS_LIST_SIZES];
};

/* Of a page's entry in `pages`, which is otherwise twice a value. */
enum { EXTENTS_HAS_LIST = 1 };

uint32_t extents_search(struct extents *extents, uint64_t address);

/* 0 outside all extents. */
static inline uint32_t extents_get(struct extents *extents, uint64_t address) {
  uint64_t page = ranges_get(&extents->pages, address);
  return page & EXTENTS_HAS_LIST ? extents_search(extents, address) : (uint32_t)(page >> 1);
}

/* The size of the extent that starts at an address; 0 if none does. */
uint64_t extents_size_at(struct extents *extents, uint64_t address);

/* The value of the first extent that has any of these bytes; 0 if none has. */
uint32_t extents_first_within(struct extents *extents, uint64_t address, uint64_t size);

/* Whether an address lies in the first `bytes` of its extent. */
bool extents_begins_within(struct extents *extents, uint64_t address, uint64_t bytes);

/* Takes these bytes from the extents that have them and, unless `value` is 0, makes them a new one.
 * False without memory. */
bool extents_assign(struct extents *extents, uint64_t address, uint64_t size, uint32_t value,
                    loss_handler *lose);

#endif
