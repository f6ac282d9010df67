#include "arch/x86_64/lru_kernels.h"

#include <immintrin.h>

/* A bit for the oldest way, if it lies among the `lanes` from `first` on. */
static inline unsigned oldest_lane(uint32_t ways, uint32_t first, uint32_t lanes) {
  return ways - first - 1 < lanes ? 1U << (ways - first - 1) : 0;
}

__attribute__((target("avx2"))) static uint64_t lru_take_avx2(uint64_t *row, uint32_t ways,
                                                              uint64_t tag) {
  const __m256i dirty = _mm256_set1_epi64x(WAY_DIRTY), lanes = _mm256_setr_epi64x(0, 1, 2, 3);
  const __m256i wanted = _mm256_set1_epi64x((int64_t)(tag | WAY_DIRTY));
  __m256i carried = wanted;
  for (uint32_t first = 0;; first += 4) {
    __m256i *place = (__m256i *)(row + first);
    __m256i old = _mm256_loadu_si256(place);
    __m256i rotated = _mm256_permute4x64_epi64(old, _MM_SHUFFLE(2, 1, 0, 3));
    __m256i shifted = _mm256_blend_epi32(rotated, carried, 0x03);
    __m256i matches = _mm256_cmpeq_epi64(_mm256_or_si256(old, dirty), wanted);
    unsigned stops =
        (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(matches)) | oldest_lane(ways, first, 4);
    if (stops) {
      int lane = __builtin_ctz(stops);
      uint64_t taken = row[first + (uint32_t)lane];
      __m256i stays = _mm256_cmpgt_epi64(lanes, _mm256_set1_epi64x(lane));
      _mm256_storeu_si256(place, _mm256_blendv_epi8(shifted, old, stays));
      return taken;
    }
    _mm256_storeu_si256(place, shifted);
    carried = rotated;
  }
}

__attribute__((target("avx512f"))) static uint64_t lru_take_avx512(uint64_t *row, uint32_t ways,
                                                                   uint64_t tag) {
  const __m512i dirty = _mm512_set1_epi64(WAY_DIRTY);
  const __m512i wanted = _mm512_set1_epi64((int64_t)(tag | WAY_DIRTY));
  __m512i previous = wanted;
  for (uint32_t first = 0;; first += 8) {
    __m512i old = _mm512_loadu_si512(row + first);
    __m512i shifted = _mm512_alignr_epi64(old, previous, 7);
    unsigned stops =
        _mm512_cmpeq_epi64_mask(_mm512_or_si512(old, dirty), wanted) | oldest_lane(ways, first, 8);
    if (stops) {
      uint64_t taken = row[first + (uint32_t)__builtin_ctz(stops)];
      _mm512_storeu_si512(row + first,
                          _mm512_mask_mov_epi64(old, (__mmask8)(stops ^ (stops - 1)), shifted));
      return taken;
    }
    _mm512_storeu_si512(row + first, shifted);
    previous = old;
  }
}

lru_kernel *lru_vector_kernel(unsigned rank) {
  if (__builtin_cpu_supports("avx512f") && rank-- == 0)
    return lru_take_avx512;
  return __builtin_cpu_supports("avx2") && rank == 0 ? lru_take_avx2 : NULL;
}
