/* One line in every `period`, a power of two, chosen by its address alone. So all threads and all
 * runs choose alike, and a sample holds each sparser one.
 *
 * Lines come in groups of 64, and a hash of the group's number picks among them. Contiguous data
 * thus has exactly its share, and a run of lines can be searched without trying each. */
#ifndef SIMULATOR_LINE_SAMPLE_H
#define SIMULATOR_LINE_SAMPLE_H

#include "support/compiler.h"

#include <stdbool.h>
#include <stdint.h>

enum { SAMPLE_GROUP_BITS = 6, SAMPLE_GROUP_LINES = 1 << SAMPLE_GROUP_BITS };

/* 0 in its low bits for a line that is in the sample. */
ALWAYS_INLINE uint64_t sample_draw(uint64_t line) {
  const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
  uint64_t hash = (line >> SAMPLE_GROUP_BITS) * mixer;
  return (hash ^ hash >> 32) * mixer >> 32 ^ line % SAMPLE_GROUP_LINES;
}

ALWAYS_INLINE bool sample_has(uint64_t period, uint64_t line) {
  return !(sample_draw(line) & (period - 1));
}

/* How many of `count` lines, from `line` upwards, come before the first that is in the sample. */
static inline uint64_t sample_distance(uint64_t period, uint64_t line, uint64_t count) {
  uint64_t step = period < SAMPLE_GROUP_LINES ? period : SAMPLE_GROUP_LINES;
  for (uint64_t start = line & -step; start < line + count; start += step) {
    uint64_t offset = sample_draw(start) & (period - 1);
    if (offset < step && start + offset >= line)
      return start + offset < line + count ? start + offset - line : count;
  }
  return count;
}

#endif
