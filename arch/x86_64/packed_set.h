/* One set of 8 or 16 ways of 32 bits, newest first. A way is a key, plus WAY_DIRTY, or 0 if it is
 * empty. `lanes` is always a constant. */
#ifndef ARCH_X86_64_PACKED_SET_H
#define ARCH_X86_64_PACKED_SET_H

#include "arch/x86_64/cpu.h"
#include "arch/x86_64/lru_kernels.h"

#include <immintrin.h>

#define VECTOR_INLINE WIDE_VECTORS static inline __attribute__((always_inline))

enum { LANES = 8 };

struct packed_set {
  __m256i newer, older;
};

VECTOR_INLINE struct packed_set set_load(const uint32_t *row, uint32_t lanes) {
  const __m256i *halves = (const __m256i *)row;
  return (struct packed_set){halves[0], halves[lanes > LANES]};
}

VECTOR_INLINE void set_store(uint32_t *row, uint32_t lanes, struct packed_set set) {
  __m256i *halves = (__m256i *)row;
  halves[0] = set.newer;
  if (lanes > LANES)
    halves[1] = set.older;
}

VECTOR_INLINE bool set_equals(struct packed_set a, struct packed_set b, uint32_t lanes) {
  __m256i same = _mm256_cmpeq_epi32(a.newer, b.newer);
  if (lanes > LANES)
    same = _mm256_and_si256(same, _mm256_cmpeq_epi32(a.older, b.older));
  return _mm256_movemask_epi8(same) == -1;
}

VECTOR_INLINE unsigned lanes_holding(__m256i ways, uint32_t key) {
  __m256i clean = _mm256_andnot_si256(_mm256_set1_epi32(WAY_DIRTY), ways);
  return (unsigned)_mm256_movemask_ps(
      _mm256_castsi256_ps(_mm256_cmpeq_epi32(clean, _mm256_set1_epi32((int)key))));
}

/* A bit for the way that holds a key, if one does. */
VECTOR_INLINE unsigned set_search(const uint32_t *row, uint32_t lanes, uint32_t key) {
  struct packed_set set = set_load(row, lanes);
  unsigned found = lanes_holding(set.newer, key);
  return lanes > LANES ? found | lanes_holding(set.older, key) << LANES : found;
}

/* Where each of the newer ways comes from when way n moves to the front. */
#define SOURCE(n, lane) ((lane) - ((lane) <= (n)))
#define SOURCES(n)                                                                                 \
  {                                                                                                \
    (n) % LANES, SOURCE(n, 1), SOURCE(n, 2), SOURCE(n, 3), SOURCE(n, 4), SOURCE(n, 5),             \
        SOURCE(n, 6), SOURCE(n, 7)                                                                 \
  }

VECTOR_INLINE __m256i shift_newer(const uint32_t *row, uint64_t way) {
  static const _Alignas(__m256i) int32_t sources[2 * LANES][LANES] = {
      SOURCES(0),  SOURCES(1),  SOURCES(2),  SOURCES(3), SOURCES(4),  SOURCES(5),
      SOURCES(6),  SOURCES(7),  SOURCES(8),  SOURCES(9), SOURCES(10), SOURCES(11),
      SOURCES(12), SOURCES(13), SOURCES(14), SOURCES(15)};
  return _mm256_permutevar8x32_epi32(*(const __m256i *)row, *(const __m256i *)sources[way]);
}

VECTOR_INLINE __m256i shift_older(const uint32_t *row, uint64_t way) {
  static const float moves[3 * LANES] = {-1, -1, -1, -1, -1, -1, -1, -1};
  const float *older = (const float *)&row[LANES];
  return (__m256i)_mm256_blendv_ps(_mm256_load_ps(older), _mm256_loadu_ps(older - 1),
                                   _mm256_loadu_ps(&moves[2 * LANES - 1 - way]));
}

/* Drops a way, moves those before it along, and puts another first. */
VECTOR_INLINE void set_replace(uint32_t *row, uint32_t lanes, uint64_t way, uint32_t newest) {
  struct packed_set set = {
      .newer = _mm256_blend_epi32(shift_newer(row, way), _mm256_set1_epi32((int)newest), 1)};
  if (lanes > LANES)
    set.older = shift_older(row, way);
  set_store(row, lanes, set);
}

/* Moves a way to the front, and adds `dirty` to it. */
VECTOR_INLINE void set_promote(uint32_t *row, uint32_t lanes, uint64_t way, uint32_t dirty) {
  if (lanes > LANES)
    set_replace(row, lanes, way, row[way] | dirty);
  else
    *(__m256i *)row = shift_newer(row, way) | _mm256_setr_epi32((int)dirty, 0, 0, 0, 0, 0, 0, 0);
}

/* A bit for each of at most 64 ways in an array that equals the one before. It reads one before the
 * first, and on to a multiple of LANES; the bits for that excess mean nothing. */
VECTOR_INLINE uint64_t ways_repeating(const uint32_t *ways, uint64_t count) {
  uint64_t bits = 0;
  for (uint64_t at = 0; at < count; at += LANES) {
    __m256i same = _mm256_cmpeq_epi32(_mm256_loadu_si256((const __m256i *)(ways + at)),
                                      _mm256_loadu_si256((const __m256i *)(ways + at - 1)));
    bits |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(same)) << at;
  }
  return bits;
}

#endif
