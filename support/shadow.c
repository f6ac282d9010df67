#include "support/shadow.h"

#include <string.h>
#include <sys/mman.h>

enum { SMALL_PAGE = 4096, SAMPLED_PAGES = 64 };

static bool is_zero(const char *page) {
  return !*page && memcmp(page, page + 1, SMALL_PAGE - 1) == 0;
}

/* Whether most of the pages just below `end` hold nothing. */
static bool is_sparse(const char *end) {
  unsigned empty = 0;
  for (size_t page = 1; page <= SAMPLED_PAGES; page++)
    empty += is_zero(end - page * SMALL_PAGE);
  return empty > SAMPLED_PAGES / 2;
}

/* An arena's large chunks get huge pages, which make every leaf resident as a whole. That is a
 * waste for a program that touches a byte here and there, so the latest leaves decide. */
static void *make_leaf(struct arena *leaves, size_t size) {
  const char *latest_end = leaves->next;
  char *leaf = arena_allocate(leaves, size);
  bool begins_huge_chunk = leaf && leaf != latest_end && leaves->end - leaf > HUGE_PAGE / 2;
  if (begins_huge_chunk && size <= SAMPLED_PAGES * SMALL_PAGE && is_sparse(latest_end)) {
    uintptr_t first = (uintptr_t)leaf & -(uintptr_t)SMALL_PAGE, end = (uintptr_t)leaves->end;
    system_call(SYS_madvise, first, end - first, MADV_NOHUGEPAGE);
    /* Writing the chunk's header has brought in a huge page already. */
    system_call(SYS_madvise, first + SMALL_PAGE, end - first - SMALL_PAGE, MADV_DONTNEED);
  }
  return leaf;
}

void *shadow_make(struct shadow *shadow, uint64_t index, size_t cell_size) {
  lock_acquire(&shadow->lock);
  void *_Atomic *child = &shadow->root;
  int level = SHADOW_LEVELS - 1;
  for (; level >= 0; level--) {
    /* Pages of their own, so that the children which stay null are never resident. */
    if (!*child)
      *child = pages_allocate(sizeof(struct shadow_branch));
    if (!*child)
      break;
    child = shadow_child(*child, level, index);
  }
  if (level < 0 && !*child)
    *child = make_leaf(&shadow->leaves, SHADOW_LEAF_CELLS * cell_size);
  lock_release(&shadow->lock);
  return shadow_find(shadow, index, cell_size);
}

void *shadow_next(const struct shadow *shadow, uint64_t *index, uint64_t end, uint64_t *count,
                  size_t cell_size) {
  end = min_u64(end, UINT64_C(1) << SHADOW_INDEX_BITS);
  while (*index < end) {
    char *below = shadow->root;
    int level = SHADOW_LEVELS;
    while (below && level > 0)
      below = *shadow_child(below, --level, *index);
    uint64_t covered = UINT64_C(1) << (SHADOW_LEAF_BITS + level * SHADOW_BRANCH_BITS);
    uint64_t next = align_up(*index + 1, covered);
    if (below) {
      *count = min_u64(next, end) - *index;
      return below + *index % SHADOW_LEAF_CELLS * cell_size;
    }
    *index = next;
  }
  return NULL;
}

void shadow_clear(struct shadow *shadow, uint64_t first, uint64_t end, size_t cell_size) {
  uint64_t count;
  for (void *cells; (cells = shadow_next(shadow, &first, end, &count, cell_size)); first += count)
    memset(cells, 0, count * cell_size);
}

static void release_branch(struct shadow_branch *branch, int level) {
  if (branch && level > 0)
    for (size_t child = 0; child < COUNT_OF(branch->below); child++)
      release_branch(branch->below[child], level - 1);
  pages_release(branch, sizeof *branch);
}

void shadow_release(struct shadow *shadow) {
  release_branch(shadow->root, SHADOW_LEVELS - 1);
  shadow->root = NULL;
  arena_release(&shadow->leaves);
}
