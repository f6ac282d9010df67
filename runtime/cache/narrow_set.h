/* One set of 8 or 16 narrow ways, newest first. A way is a key, plus WAY_DIRTY, or 0 if it is
 * empty. `lanes` is always a constant. */
#ifndef RUNTIME_CACHE_NARROW_SET_H
#define RUNTIME_CACHE_NARROW_SET_H

#include "runtime/cache/lru.h"
#include "runtime/cache/shape.h"

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))

enum { LANES = 8 };

struct narrow_set {
  __m256i newer, older;
};

AVX2 ALWAYS_INLINE struct narrow_set set_load(const uint32_t *row, uint32_t lanes) {
  const __m256i *halves = (const __m256i *)row;
  return (struct narrow_set){halves[0], halves[lanes > LANES]};
}

AVX2 ALWAYS_INLINE void set_store(uint32_t *row, uint32_t lanes, struct narrow_set set) {
  __m256i *halves = (__m256i *)row;
  halves[0] = set.newer;
  if (lanes > LANES)
    halves[1] = set.older;
}

AVX2 ALWAYS_INLINE unsigned lanes_holding(__m256i ways, uint32_t key) {
  __m256i clean = _mm256_andnot_si256(_mm256_set1_epi32(WAY_DIRTY), ways);
  return (unsigned)_mm256_movemask_ps(
      _mm256_castsi256_ps(_mm256_cmpeq_epi32(clean, _mm256_set1_epi32((int)key))));
}

/* A bit for the way that holds a key, if one does. */
AVX2 ALWAYS_INLINE unsigned set_search(const uint32_t *row, uint32_t lanes, uint32_t key) {
  struct narrow_set set = set_load(row, lanes);
  unsigned found = lanes_holding(set.newer, key);
  return lanes > LANES ? found | lanes_holding(set.older, key) << LANES : found;
}

/* Drops a way, moves those before it along, and puts first the first lane of `newest`. */
AVX2 ALWAYS_INLINE void set_replace(uint32_t *row, uint32_t lanes, uint64_t dropped,
                                    __m256i newest) {
  static const int32_t ramp[4 * LANES] = {[0 ... 2 * LANES - 1] = -1};
  const __m256i *moves = (const __m256i *)&ramp[2 * LANES - 1 - dropped];
  struct narrow_set set = set_load(row, lanes);
  if (lanes > LANES)
    set.older = _mm256_blendv_epi8(set.older, _mm256_loadu_si256((__m256i *)&row[LANES - 1]),
                                   _mm256_loadu_si256(moves + 1));
  __m256i moved = _mm256_permutevar8x32_epi32(set.newer, _mm256_setr_epi32(0, 0, 1, 2, 3, 4, 5, 6));
  set.newer = _mm256_blend_epi32(_mm256_blendv_epi8(set.newer, moved, _mm256_loadu_si256(moves)),
                                 newest, 1);
  set_store(row, lanes, set);
}

#endif
