#include "runtime/analyses/heap/usage.h"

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

bool usage_mark(uint64_t address, uint64_t size, bool is_store) {
  uint64_t end = address + size;
  for (uint64_t index = address / CELL_BYTES; size && index * CELL_BYTES < end; index++) {
    struct cell *cell = shadow_hinted_cell(&cells, &hints, index, sizeof *cell);
    if (!cell)
      return false;
    cell->marks[is_store] |= mask_of(index, address, end);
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
