/* A sparse array of zeroed cells, indexed by address or by the number of a line, word or page.
 *
 * It is a radix tree whose leaves never move, so any number of threads may look cells up and make
 * them at once. What they then do to a cell is their own affair. Only the low SHADOW_INDEX_BITS of
 * an index count, which is more than a user address has. */
#ifndef SUPPORT_SHADOW_H
#define SUPPORT_SHADOW_H

#include "support/lock.h"
#include "support/memory.h"

enum {
  SHADOW_LEAF_BITS = 10,
  SHADOW_LEAF_CELLS = 1 << SHADOW_LEAF_BITS, /* consecutive, and aligned to this many */
  SHADOW_BRANCH_BITS = 13,
  SHADOW_LEVELS = 3,
  SHADOW_INDEX_BITS = SHADOW_LEAF_BITS + SHADOW_LEVELS * SHADOW_BRANCH_BITS,
};

struct shadow_branch {
  void *_Atomic below[1 << SHADOW_BRANCH_BITS];
};

/* Zero-initialise it, and give every call the same cell size. */
struct shadow {
  struct lock lock; /* for growing; first, since clang refuses {0} for an atomic pointer */
  void *_Atomic root;
  struct arena leaves;
};

/* Level 0 is the branch that points at leaves. */
static inline void *_Atomic *shadow_child(void *branch, int level, uint64_t index) {
  struct shadow_branch *node = branch;
  return &node->below[(index >> (SHADOW_LEAF_BITS + level * SHADOW_BRANCH_BITS)) %
                      COUNT_OF(node->below)];
}

/* NULL if no cell of its leaf has been made. */
static inline void *shadow_find(const struct shadow *shadow, uint64_t index, size_t cell_size) {
  char *below = shadow->root;
#pragma GCC unroll 3
  for (int level = SHADOW_LEVELS - 1; level >= 0; level--) {
    if (__builtin_expect(!below, 0))
      return NULL;
    below = *shadow_child(below, level, index);
  }
  return below ? below + index % SHADOW_LEAF_CELLS * cell_size : NULL;
}

void *shadow_make(struct shadow *shadow, uint64_t index, size_t cell_size);

/* Makes the cell if need be; NULL without memory. */
static inline void *shadow_cell(struct shadow *shadow, uint64_t index, size_t cell_size) {
  void *cell = shadow_find(shadow, index, cell_size);
  return __builtin_expect(cell != NULL, 1) ? cell : shadow_make(shadow, index, cell_size);
}

/* Where one thread has lately found leaves of one shadow. Zero it whenever that is released. */
struct shadow_hints {
  struct shadow_hint {
    uint64_t last_index;
    char *leaf;
  } of[256];
};

static inline struct shadow_hint *shadow_hint_for(struct shadow_hints *hints, uint64_t index) {
  return &hints->of[index / SHADOW_LEAF_CELLS % COUNT_OF(hints->of)];
}

static inline bool shadow_hint_holds(const struct shadow_hint *hint, uint64_t index) {
  return __builtin_expect(hint->last_index == (index | (SHADOW_LEAF_CELLS - 1)), 1);
}

/* Takes any cell of a leaf. */
static inline void shadow_hint_set(struct shadow_hint *hint, uint64_t index, void *cell,
                                   size_t cell_size) {
  *hint = (struct shadow_hint){index | (SHADOW_LEAF_CELLS - 1),
                               (char *)cell - index % SHADOW_LEAF_CELLS * cell_size};
}

/* shadow_cell, but quicker. */
static inline void *shadow_hinted_cell(struct shadow *shadow, struct shadow_hints *hints,
                                       uint64_t index, size_t cell_size) {
  struct shadow_hint *hint = shadow_hint_for(hints, index);
  if (!shadow_hint_holds(hint, index)) {
    void *cell = shadow_cell(shadow, index, cell_size);
    if (!cell)
      return NULL;
    shadow_hint_set(hint, index, cell, cell_size);
  }
  return hint->leaf + index % SHADOW_LEAF_CELLS * cell_size;
}

/* Starts to fetch a cell, if the hints lead to it. */
static inline void shadow_prefetch(struct shadow_hints *hints, uint64_t index, size_t cell_size) {
  const struct shadow_hint *hint = shadow_hint_for(hints, index);
  if (shadow_hint_holds(hint, index))
    __builtin_prefetch(hint->leaf + index % SHADOW_LEAF_CELLS * cell_size, 1);
}

/* The first cell in [*index, end) whose leaf exists, or NULL. Moves *index to it, and sets *count
 * to how many cells of the range lie together there. Absent stretches cost next to nothing:
 *
 *   for (uint64_t at = 0, n; (cells = shadow_next(shadow, &at, UINT64_MAX, &n, size)); at += n) */
void *shadow_next(const struct shadow *shadow, uint64_t *index, uint64_t end, uint64_t *count,
                  size_t cell_size);

/* Zeroes the cells in [first, end), making none. */
void shadow_clear(struct shadow *shadow, uint64_t first, uint64_t end, size_t cell_size);
void shadow_release(struct shadow *shadow);

#endif
