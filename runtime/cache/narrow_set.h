/* One set of 8 or 16 narrow ways, newest first. A way is a key, plus WAY_DIRTY, or 0 if it is
 * empty. `lanes` is always a constant. */
#ifndef RUNTIME_CACHE_NARROW_SET_H
#define RUNTIME_CACHE_NARROW_SET_H

#include "runtime/cache/lru.h"
#include "runtime/cache/shape.h"

#include <immintrin.h>

/* PREFETCHW needs no test of its own: Haswell, which has AVX2 without it, runs it as a no-op. */
#define AVX2 __attribute__((target("avx2,bmi,bmi2,prfchw")))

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

AVX2 ALWAYS_INLINE bool set_equals(struct narrow_set a, struct narrow_set b, uint32_t lanes) {
  __m256i same = _mm256_cmpeq_epi32(a.newer, b.newer);
  if (lanes > LANES)
    same = _mm256_and_si256(same, _mm256_cmpeq_epi32(a.older, b.older));
  return _mm256_movemask_epi8(same) == -1;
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

/* Where each of the newer ways comes from when way n moves to the front. */
#define SOURCE(n, lane) ((lane) - ((lane) <= (n)))
#define SOURCES(n)                                                                                 \
  {                                                                                                \
    (n) % LANES, SOURCE(n, 1), SOURCE(n, 2), SOURCE(n, 3), SOURCE(n, 4), SOURCE(n, 5),             \
        SOURCE(n, 6), SOURCE(n, 7)                                                                 \
  }

AVX2 ALWAYS_INLINE __m256i shift_newer(const uint32_t *row, uint64_t way) {
  static const _Alignas(__m256i) int32_t sources[2 * LANES][LANES] = {
      SOURCES(0),  SOURCES(1),  SOURCES(2),  SOURCES(3), SOURCES(4),  SOURCES(5),
      SOURCES(6),  SOURCES(7),  SOURCES(8),  SOURCES(9), SOURCES(10), SOURCES(11),
      SOURCES(12), SOURCES(13), SOURCES(14), SOURCES(15)};
  return _mm256_permutevar8x32_epi32(*(const __m256i *)row, *(const __m256i *)sources[way]);
}

AVX2 ALWAYS_INLINE __m256i shift_older(const uint32_t *row, uint64_t way) {
  static const float moves[3 * LANES] = {-1, -1, -1, -1, -1, -1, -1, -1};
  const float *older = (const float *)&row[LANES];
  return (__m256i)_mm256_blendv_ps(_mm256_load_ps(older), _mm256_loadu_ps(older - 1),
                                   _mm256_loadu_ps(&moves[2 * LANES - 1 - way]));
}

/* Drops a way, moves those before it along, and puts another first. */
AVX2 ALWAYS_INLINE void set_replace(uint32_t *row, uint32_t lanes, uint64_t way, uint32_t newest) {
  struct narrow_set set = {
      .newer = _mm256_blend_epi32(shift_newer(row, way), _mm256_set1_epi32((int)newest), 1)};
  if (lanes > LANES)
    set.older = shift_older(row, way);
  set_store(row, lanes, set);
}

/* Moves a way to the front, and adds `dirty` to it. */
AVX2 ALWAYS_INLINE void set_promote(uint32_t *row, uint32_t lanes, uint64_t way, uint32_t dirty) {
  if (lanes > LANES)
    set_replace(row, lanes, way, row[way] | dirty);
  else
    *(__m256i *)row = shift_newer(row, way) | _mm256_setr_epi32((int)dirty, 0, 0, 0, 0, 0, 0, 0);
}

#endif
