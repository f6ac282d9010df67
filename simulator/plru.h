/* Tree pseudo-LRU for a power-of-two number of ways. tree[1] is the root and tree[n] has children
 * 2n and 2n + 1. Each node names the child to evict from. */
#ifndef SIMULATOR_PLRU_H
#define SIMULATOR_PLRU_H

#include <stdint.h>

static inline void plru_touch(uint8_t *tree, uint32_t ways, uint32_t way) {
  for (uint32_t node = ways + way; node > 1; node /= 2)
    tree[node / 2] = !(node & 1);
}

static inline uint32_t plru_victim(const uint8_t *tree, uint32_t ways) {
  uint32_t node = 1;
  while (node < ways)
    node = 2 * node + tree[node];
  return node - ways;
}

#endif
