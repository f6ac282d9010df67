#include "arch/x86_64/turned_kernels.h"

#include "arch/x86_64/cpu.h"
#include "arch/x86_64/lru_kernels.h"

#include <immintrin.h>
#include <stddef.h>

#define INLINE static inline __attribute__((always_inline))
#define WIDEST_VECTORS __attribute__((target("avx512f,bmi,bmi2")))

/* The sets of one vector, and a bit for each lane that has a line of the run. */
struct lanes {
  uint32_t *newest, *former;
  uint32_t way_count, used, key, dirty;
};

#define FOR_EACH_OLDER_WAY(way, lanes)                                                             \
  _Pragma("GCC unroll 12") for (uint32_t number = 1, *way = lanes.newest + TURNED_SETS;            \
                                number < lanes.way_count; number++, way += TURNED_SETS)

/* Each way moves along by one in the lanes that have not yet met their key. */
WIDEST_VECTORS INLINE struct turned_outcome use_16(struct lanes lanes) {
  const __m512i dirty = _mm512_set1_epi32(WAY_DIRTY), key = _mm512_set1_epi32((int)lanes.key);
  const __m512i newest = _mm512_load_si512(lanes.newest);
  __m512i former = newest;
  __mmask16 absent =
      _mm512_mask_cmpneq_epi32_mask(lanes.used, _mm512_andnot_si512(dirty, former), key);
  FOR_EACH_OLDER_WAY (way, lanes) {
    __m512i held = _mm512_load_si512(way);
    _mm512_store_si512(way, _mm512_mask_mov_epi32(held, absent, former));
    former = _mm512_mask_mov_epi32(former, absent, held);
    absent = _mm512_kandn(_mm512_cmpeq_epi32_mask(_mm512_andnot_si512(dirty, held), key), absent);
  }
  __m512i kept = _mm512_mask_mov_epi32(former, absent, key);
  _mm512_store_si512(lanes.newest, _mm512_mask_or_epi32(newest, lanes.used, kept,
                                                        _mm512_set1_epi32((int)lanes.dirty)));
  _mm512_storeu_si512(lanes.former, former);
  return (struct turned_outcome){absent, _mm512_mask_test_epi32_mask(absent, former, dirty)};
}

WIDE_VECTORS INLINE __m256i choose(__m256i unless, __m256i condition, __m256i chosen) {
  return (__m256i)_mm256_blendv_ps((__m256)unless, (__m256)chosen, (__m256)condition);
}

WIDE_VECTORS INLINE __m256i still_absent(__m256i absent, __m256i held, __m256i key) {
  return _mm256_andnot_si256(
      _mm256_cmpeq_epi32(_mm256_andnot_si256(_mm256_set1_epi32(WAY_DIRTY), held), key), absent);
}

/* The same, with the conditions in the lanes' signs. */
WIDE_VECTORS INLINE struct turned_outcome use_8(struct lanes lanes) {
  const __m256i key = _mm256_set1_epi32((int)lanes.key), newest = *(__m256i *)lanes.newest;
  const __m256i used = _mm256_sllv_epi32(_mm256_set1_epi32((int)lanes.used),
                                         _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24));
  __m256i former = newest, absent = still_absent(used, former, key);
  FOR_EACH_OLDER_WAY (way, lanes) {
    __m256i held = *(__m256i *)way;
    *(__m256i *)way = choose(held, absent, former);
    former = choose(former, absent, held);
    absent = still_absent(absent, held, key);
  }
  *(__m256i *)lanes.newest =
      choose(newest, used, choose(former, absent, key) | _mm256_set1_epi32((int)lanes.dirty));
  _mm256_storeu_si256((__m256i *)lanes.former, former);
  _Static_assert(WAY_DIRTY == 1, "the bit that is shifted into the sign");
  return (struct turned_outcome){
      (uint64_t)_mm256_movemask_ps((__m256)absent),
      (uint64_t)_mm256_movemask_ps((__m256)(absent & _mm256_slli_epi32(former, 31)))};
}

typedef struct turned_outcome vector_user(struct lanes lanes);

INLINE struct turned_outcome use_all(struct turned_cache cache, struct turned_run run,
                                     uint32_t *former, uint32_t width, vector_user *use) {
  struct turned_outcome all = {0};
  uint64_t left = (UINT64_C(1) << run.count) - 1, skipped = run.first_set % width;
  for (uint64_t set = run.first_set - skipped, done = 0; left; set += width, skipped = 0) {
    struct turned_outcome some =
        use((struct lanes){cache.ways + set % TURNED_SETS, former + done - skipped, cache.way_count,
                           (uint32_t)left << skipped, run.key + set / TURNED_SETS * 2, run.dirty});
    all.absent |= some.absent >> skipped << done;
    all.written_back |= some.written_back >> skipped << done;
    done += width - skipped;
    left >>= width - skipped;
  }
  return all;
}

/* The counts of ways that processors have get loops without branches. */
INLINE struct turned_outcome use_any_ways(struct turned_cache cache, struct turned_run run,
                                          uint32_t *former, uint32_t width, vector_user *use) {
  if (cache.way_count == 8)
    return use_all((struct turned_cache){cache.ways, 8}, run, former, width, use);
  if (cache.way_count == 12)
    return use_all((struct turned_cache){cache.ways, 12}, run, former, width, use);
  return use_all(cache, run, former, width, use);
}

WIDEST_VECTORS static struct turned_outcome use_avx512(struct turned_cache cache,
                                                       struct turned_run run, uint32_t *former) {
  return use_any_ways(cache, run, former, 16, use_16);
}

WIDE_VECTORS static struct turned_outcome use_avx2(struct turned_cache cache, struct turned_run run,
                                                   uint32_t *former) {
  return use_any_ways(cache, run, former, 8, use_8);
}

turned_kernel *turned_vector_kernel(unsigned rank) {
  if (__builtin_cpu_supports("avx512f") && rank-- == 0)
    return use_avx512;
  return cpu_has_wide_vectors() && rank == 0 ? use_avx2 : NULL;
}
