#include "simulator/lru.h"

uint64_t lru_take_portable(uint64_t *row, uint32_t ways, uint64_t tag) {
  uint64_t carried = row[0];
  for (uint32_t way = 1; way < ways && (carried & ~(uint64_t)WAY_DIRTY) != tag; way++) {
    uint64_t next = row[way];
    row[way] = carried;
    carried = next;
  }
  return carried;
}

lru_kernel *lru_best_kernel(void) {
  return lru_vector_kernel(0) ? lru_vector_kernel(0) : lru_take_portable;
}
