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

/* How the ways move when one of them is taken out, and those before it close the gap. */
struct shift {
  __m256i sources; /* of the newer half; its first lane gets the way itself, if that is in it */
  __m256i moves;   /* which lanes of the older half do */
};

#define SOURCES(n)                                                                                 \
  {                                                                                                \
    n % LANES, n >= 1 ? 0 : 1, n >= 2 ? 1 : 2, n >= 3 ? 2 : 3, n >= 4 ? 3 : 4, n >= 5 ? 4 : 5,     \
        n >= 6 ? 5 : 6, n >= 7 ? 6 : 7                                                             \
  }

AVX2 ALWAYS_INLINE struct shift shift_for(uint64_t way) {
  static const _Alignas(__m256i) int32_t sources[2 * LANES][LANES] = {
      SOURCES(0),  SOURCES(1),  SOURCES(2),  SOURCES(3), SOURCES(4),  SOURCES(5),
      SOURCES(6),  SOURCES(7),  SOURCES(8),  SOURCES(9), SOURCES(10), SOURCES(11),
      SOURCES(12), SOURCES(13), SOURCES(14), SOURCES(15)};
  static const int32_t ramp[3 * LANES] = {-1, -1, -1, -1, -1, -1, -1, -1};
  return (struct shift){*(const __m256i *)sources[way],
                        _mm256_loadu_si256((const __m256i *)&ramp[2 * LANES - 1 - way])};
}

/* Takes out a way, and puts first the first lane of `newest`. */
AVX2 ALWAYS_INLINE void set_replace(uint32_t *row, uint32_t lanes, struct shift shift,
                                    __m256i newest) {
  struct narrow_set set = set_load(row, lanes);
  if (lanes > LANES)
    set.older = (__m256i)_mm256_blendv_ps(
        (__m256)set.older, _mm256_loadu_ps((const float *)&row[LANES - 1]), (__m256)shift.moves);
  set.newer = _mm256_blend_epi32(_mm256_permutevar8x32_epi32(set.newer, shift.sources), newest, 1);
  set_store(row, lanes, set);
}

/* Puts first a way of the newer half, and adds `dirty` to it. */
AVX2 ALWAYS_INLINE void set_promote(uint32_t *row, struct shift shift, uint32_t dirty) {
  __m256i *newer = (__m256i *)row;
  *newer = _mm256_permutevar8x32_epi32(*newer, shift.sources) |
           _mm256_setr_epi32((int)dirty, 0, 0, 0, 0, 0, 0, 0);
}

#endif
