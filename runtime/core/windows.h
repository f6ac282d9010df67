/* The fast path of the cache and footprint analyses. A probe that traps is simulated here, and then
 * gets a window of addresses, or a quiet gate, in which neither analysis would have more to do.
 * When some analysis wants every access no window is opened, and those two consume events like the
 * rest. This is lean code. */
#ifndef RUNTIME_CORE_WINDOWS_H
#define RUNTIME_CORE_WINDOWS_H

#include "runtime/cache/data.h"
#include "runtime/core/thread.h"

/* A range is one access for each line of the first data level. */
extern uint64_t range_piece_size;

static inline uint64_t range_pieces(uint64_t address, uint64_t size) {
  int shift = __builtin_ctzll(range_piece_size);
  return ((address + size - 1) >> shift) - (address >> shift) + 1;
}

/* Whether a site's access of this size is cut into such pieces. */
static inline bool is_cut_into_pieces(const struct mprof_site *site, uint64_t size) {
  return site->flags & MPROF_SITE_RANGE || size > MPROF_LARGEST_INLINE_ACCESS;
}

void windows_start(void);
/* Closes every window, before the thread changes to a mode. */
void windows_switch(struct thread *thread, enum mode mode);

/* For an access that may share its tick of the clock with others. Opens no window. */
void windows_access_in_turn(struct thread *thread, struct frame *frame, uint32_t site, struct access access);
/* A whole loop, whose first iteration starts at `clock`. */
void windows_stream(struct thread *thread, struct frame *frame, const struct mprof_block *block,
                    const struct mprof_streams *streams, uint64_t clock);
/* Returns whether the block's later runs need not be seen, until its gate is armed. */
bool windows_fetch(struct thread *thread, struct frame *frame, uint32_t block, uint64_t clock);

#endif
