/* The totals of an allocation site, and of each calling context of it. The caller holds the
 * analysis's lock. */
#ifndef RUNTIME_ANALYSES_HEAP_ACCOUNTS_H
#define RUNTIME_ANALYSES_HEAP_ACCOUNTS_H

#include "runtime/collect/collect.h"

/* What blocks add up to over their lives. See profile/tables/heap.def. */
struct heap_totals {
  uint64_t blocks, allocated, largest, lifetimes, read, written;
  uint64_t watched, unread, unwritten, unused;
};

struct account {
  struct heap_totals totals;
  struct heap_totals unfinished; /* of the live blocks, while collecting */
  uint64_t live, live_blocks, peak;
  /* `live` as it was at the heap's peak. If that has risen since, it is `live` itself. */
  uint64_t at_peak, peak_number;
  uint32_t object;
  const struct frame *keeper; /* of a context: the first thread's */
  struct account *site;       /* of a context; NULL for a site */
  struct account *next;
};

/* The context of an allocation, which all threads share; NULL without memory. */
struct account *account_of(const struct frame_site *site);

/* A context, and its site, gain or lose a live block. */
void account_gain(struct account *context, uint64_t size);
void account_lose(struct account *context, uint64_t size);

void heap_totals_add(struct heap_totals *sum, const struct heap_totals *more);

/* Forgets the totals. The peaks start again from what is live. */
void accounts_reset(void);
/* Adds the rows, and clears `unfinished`. */
void accounts_collect(struct collector *collector);

#endif
