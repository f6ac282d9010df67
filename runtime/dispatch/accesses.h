/* Hands the analyses what has no inline test: ranges and lifetimes. This is hook-safe code. */
#ifndef RUNTIME_DISPATCH_ACCESSES_H
#define RUNTIME_DISPATCH_ACCESSES_H

#include "runtime/dispatch/classes.h"
#include "runtime/events/event.h"

struct access {
  uint64_t address, size, clock;
};

/* Also counts it, as far as its block has not. */
void dispatch_access(struct thread *thread, struct frame *frame, uint32_t site_index,
                     struct access access);

/* Counts a range of run-time length, and does as the probes of its pieces would. False, with
 * nothing done, if that is not the quicker way. */
ALWAYS_INLINE bool dispatch_short_range(struct thread *thread, void *cells, uint32_t site_index,
                                        uint64_t address, uint64_t size) {
  enum { LINE = MPROF_WINDOW_SIZE, LONGEST = 2 * LINE };
  struct frame_site *site = frame_of_cells(cells)->sites[site_index];
  if (!thread->quick.takes_ranges || !site || !site->is_plain_range || size - 1 >= LONGEST ||
      address >= BEYOND_ADDRESSES)
    return false;
  site->bytes += size;
  for (uint64_t end = address + size, next = 0; address < end; address = next) {
    next = min_u64(end, (address | (LINE - 1)) + 1);
    site->accesses++;
    if (!class_absorbs(thread, (struct bounds){address, next}, site->is_store))
      thread->quick.access[site->is_store](
          thread, cells, access_word_of(site_index, next - address, site->is_store), address);
  }
  return true;
}

/* For library calls, whose ranges may be empty. */
void thread_access_range(struct thread *thread, struct frame *frame, uint32_t site_index,
                         uint64_t address, uint64_t size);

/* An allocation or a free. `site` may be NULL, for lack of memory. */
void thread_lifetime(struct thread *thread, struct frame_site *site, enum event_kind kind,
                     uint64_t address, uint64_t extent);

#endif
