// Each function makes one access for each bit of its mask.
#include <immintrin.h>

#define TEST __attribute__((noinline))

TEST __m512i masked_load(const int *from, __mmask16 mask) {
  return _mm512_maskz_loadu_epi32(mask, from);
}
TEST __m512i expand(const int *from, __mmask16 mask) {
  return _mm512_maskz_expandloadu_epi32(mask, from);
}
TEST __m512i gather(const int *from, __mmask16 mask, __m512i indices) {
  return _mm512_mask_i32gather_epi32(indices, mask, indices, from, 4);
}
TEST __m256i wide_gather(const int *from, __mmask8 mask, __m512i indices) {
  return _mm512_mask_i64gather_epi32(_mm256_setzero_si256(), mask, indices, from, 4);
}
TEST void masked_store(int *to, __mmask16 mask, __m512i values) {
  _mm512_mask_storeu_epi32(to, mask, values);
}
TEST void compress(int *to, __mmask16 mask, __m512i values) {
  _mm512_mask_compressstoreu_epi32(to, mask, values);
}
TEST void scatter(int *to, __mmask16 mask, __m512i indices) {
  _mm512_mask_i32scatter_epi32(to, mask, indices, indices, 4);
}
TEST void narrow(int *to, __mmask16 mask, __m512i values) {
  _mm512_mask_cvtepi32_storeu_epi8(to, mask, values);
}
