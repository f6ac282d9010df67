/* Sorting in place. libc's qsort may call malloc. */
#ifndef SUPPORT_SORT_H
#define SUPPORT_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Negative if `a` comes before `b`, as for qsort_r. */
typedef int sort_order(const void *a, const void *b, void *context);

/* Not stable: break ties in `order` where the result must be reproducible. */
void sort(void *items, size_t count, size_t item_size, sort_order *order, void *context);

static inline int compare_u64(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

struct ranked {
  uint64_t weight, id;
};

/* Heaviest first, and by rising id among equals. */
void sort_ranked(struct ranked *items, size_t count);

/* Offers one more item to `top`, which holds the heaviest `limit` so far in that order. Returns
 * the new count. For short lists: it takes time in proportion to the limit. */
size_t keep_heaviest(struct ranked *top, size_t count, size_t limit, struct ranked item);

#endif
