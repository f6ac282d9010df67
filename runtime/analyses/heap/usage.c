#include "runtime/analyses/heap/usage.h"

#include "support/bits.h"
#include "support/shadow.h"

enum { CELL_BYTES = 64 };

struct cell {
  uint64_t marks[2]; /* of loads, then of stores */
};

static struct shadow cells;
static struct shadow_hints hints;

/* The bits of a cell for those of its bytes that lie in [first, end), of which there are some. */
static uint64_t mask_of(uint64_t index, uint64_t first, uint64_t end) {
  uint64_t base = index * CELL_BYTES;
  return UINT64_MAX << (max_u64(first, base) - base) &
         UINT64_MAX >> (base + CELL_BYTES - min_u64(end, base + CELL_BYTES));
}

void usage_prefetch(uint64_t address) {
  shadow_prefetch(&hints, address / CELL_BYTES, sizeof(struct cell));
}

__attribute__((noinline)) static bool mark_any(uint64_t address, uint64_t size, bool is_store) {
  uint64_t end = address + size;
  for (uint64_t index = address / CELL_BYTES; size && index * CELL_BYTES < end; index++) {
    struct cell *cell = shadow_hinted_cell(&cells, &hints, index, sizeof *cell);
    if (!cell)
      return false;
    cell->marks[is_store] |= mask_of(index, address, end);
  }
  return true;
}

bool usage_mark(uint64_t address, uint64_t size, bool is_store) {
  uint64_t index = address / CELL_BYTES, offset = address % CELL_BYTES;
  const struct shadow_hint *hint = shadow_hint_for(&hints, index);
  if (size - 1 >= CELL_BYTES - offset || !shadow_hint_holds(hint, index))
    return mark_any(address, size, is_store);
  ((struct cell *)hint->leaf)[index % SHADOW_LEAF_CELLS].marks[is_store] |=
      UINT64_MAX >> (CELL_BYTES - size) << offset;
  return true;
}

/* Each whole cell gets the same marks, if the stride divides it. */
bool usage_mark_stream(uint64_t address, uint64_t stride, uint64_t size, uint64_t count,
                       bool is_store) {
  uint64_t end = address + (count - 1) * stride + size;
  if (stride <= size)
    return mark_any(address, end - address, is_store);
  bool has_memory = true;
  if (CELL_BYTES % stride) {
    for (; has_memory && address < end; address += stride)
      has_memory = usage_mark(address, size, is_store);
    return has_memory;
  }
  uint64_t pattern = 0;
  for (uint64_t offset = 0; offset < CELL_BYTES; offset += stride)
    pattern |= low_bits(size) << offset;
  pattern = pattern << address % CELL_BYTES | pattern >> -address % CELL_BYTES;
  for (uint64_t index = address / CELL_BYTES; index * CELL_BYTES < end; index++) {
    struct cell *cell = shadow_hinted_cell(&cells, &hints, index, sizeof *cell);
    if (!cell)
      return false;
    cell->marks[is_store] |= pattern & mask_of(index, address, end);
  }
  return true;
}

/* The cells of a range that exist, a run at a time. */
static struct cell *next_cells(uint64_t *index, uint64_t end, uint64_t *count) {
  return shadow_next(&cells, index, (end + CELL_BYTES - 1) / CELL_BYTES, count,
                     sizeof(struct cell));
}

struct usage usage_count(uint64_t address, uint64_t size) {
  struct usage usage = {0};
  uint64_t end = address + size, count;
  const struct cell *run;
  for (uint64_t at = address / CELL_BYTES; size && (run = next_cells(&at, end, &count));
       at += count) {
    for (uint64_t index = 0; index < count; index++) {
      const uint64_t *marks = run[index].marks, mask = mask_of(at + index, address, end);
      usage.read += (uint64_t)__builtin_popcountll(marks[0] & mask);
      usage.written += (uint64_t)__builtin_popcountll(marks[1] & mask);
      usage.either += (uint64_t)__builtin_popcountll((marks[0] | marks[1]) & mask);
    }
  }
  return usage;
}

void usage_clear(uint64_t address, uint64_t size) {
  uint64_t end = address + size, count;
  struct cell *run;
  for (uint64_t at = address / CELL_BYTES; size && (run = next_cells(&at, end, &count));
       at += count) {
    for (uint64_t index = 0; index < count; index++) {
      uint64_t kept = ~mask_of(at + index, address, end);
      run[index].marks[0] &= kept;
      run[index].marks[1] &= kept;
    }
  }
}
