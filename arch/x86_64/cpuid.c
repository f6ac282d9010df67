/* Intel's leaf 4 and AMD's 0x8000001D list the caches in one layout. Older processors have only
 * Intel's one-byte descriptors in leaf 2, or AMD's 0x80000005 and 0x80000006. Those come last,
 * since hypervisors often leave the whole host's last level in them. */
#include "arch/x86_64/cpuid.h"

#include <cpuid.h>
#include <string.h>

#define EXTENDED(leaf) (UINT32_C(0x80000000) + (leaf))

static uint32_t bits(uint32_t word, int high, int low) {
  return word >> low & ((UINT32_C(2) << (high - low)) - 1);
}

static struct cpu_cache shape_of(uint64_t size, uint32_t ways, uint32_t line, const char *origin) {
  return (struct cpu_cache){size, ways, line, origin};
}

void record_cache(struct cpu_cache found[CPU_CACHE_COUNT], uint64_t depth, bool code, bool data,
                  struct cpu_cache shape) {
  if (depth == 1 && code)
    found[CPU_CODE_L1] = shape;
  if (depth == 1 && data)
    found[CPU_DATA_L1] = shape;
  if ((depth == 2 || depth == 3) && data)
    found[depth == 2 ? CPU_L2 : CPU_L3] = shape;
}

static bool is_complete(const struct cpu_cache found[CPU_CACHE_COUNT]) {
  return found[CPU_CODE_L1].size && found[CPU_DATA_L1].size && found[CPU_L2].size &&
         found[CPU_L3].size;
}

static void decode_list(cpuid_function *ask, uint32_t leaf, const char *origin,
                        struct cpu_cache found[CPU_CACHE_COUNT]) {
  enum { END, DATA, CODE, UNIFIED, LONGEST_LIST = 16 };
  for (uint32_t index = 0; index < LONGEST_LIST && !is_complete(found); index++) {
    struct cpuid_registers cache = ask(leaf, index);
    uint32_t type = bits(cache.eax, 4, 0);
    if (type == END)
      break;
    uint32_t line = bits(cache.ebx, 11, 0) + 1;
    uint64_t ways = bits(cache.ebx, 31, 22) + 1;
    uint64_t lines = ways * (bits(cache.ebx, 21, 12) + 1) * (cache.ecx + UINT64_C(1));
    bool fully_associative = bits(cache.eax, 9, 9);
    record_cache(
        found, bits(cache.eax, 7, 5), type == CODE || type == UNIFIED,
        type == DATA || type == UNIFIED,
        shape_of(lines * line, (uint32_t)(fully_associative ? lines : ways), line, origin));
  }
}

#define I1 CPU_CODE_L1
#define D1 CPU_DATA_L1
#define L2 CPU_L2
#define L3 CPU_L3
static const struct descriptor {
  uint8_t code, level;
  uint16_t kib;
  uint8_t ways, line;
} descriptors[] = {
    {0x06, I1, 8, 4, 32},      {0x08, I1, 16, 4, 32},
    {0x09, I1, 32, 4, 64},     {0x0a, D1, 8, 2, 32},
    {0x0c, D1, 16, 4, 32},     {0x0d, D1, 16, 4, 64},
    {0x0e, D1, 24, 6, 64},     {0x1d, L2, 128, 2, 64},
    {0x21, L2, 256, 8, 64},    {0x22, L3, 512, 4, 64},
    {0x23, L3, 1024, 8, 64},   {0x24, L2, 1024, 16, 64},
    {0x25, L3, 2048, 8, 64},   {0x29, L3, 4096, 8, 64},
    {0x2c, D1, 32, 8, 64},     {0x30, I1, 32, 8, 64},
    {0x41, L2, 128, 4, 32},    {0x42, L2, 256, 4, 32},
    {0x43, L2, 512, 4, 32},    {0x44, L2, 1024, 4, 32},
    {0x45, L2, 2048, 4, 32},   {0x46, L3, 4096, 4, 64},
    {0x47, L3, 8192, 8, 64},   {0x48, L2, 3072, 12, 64},
    {0x49, L3, 4096, 16, 64},  {0x4a, L3, 6144, 12, 64},
    {0x4b, L3, 8192, 16, 64},  {0x4c, L3, 12288, 12, 64},
    {0x4d, L3, 16384, 16, 64}, {0x4e, L2, 6144, 24, 64},
    {0x60, D1, 16, 8, 64},     {0x66, D1, 8, 4, 64},
    {0x67, D1, 16, 4, 64},     {0x68, D1, 32, 4, 64},
    {0x78, L2, 1024, 4, 64},   {0x79, L2, 128, 8, 64},
    {0x7a, L2, 256, 8, 64},    {0x7b, L2, 512, 8, 64},
    {0x7c, L2, 1024, 8, 64},   {0x7d, L2, 2048, 8, 64},
    {0x7f, L2, 512, 2, 64},    {0x80, L2, 512, 8, 64},
    {0x82, L2, 256, 8, 32},    {0x83, L2, 512, 8, 32},
    {0x84, L2, 1024, 8, 32},   {0x85, L2, 2048, 8, 32},
    {0x86, L2, 512, 4, 64},    {0x87, L2, 1024, 8, 64},
    {0xd0, L3, 512, 4, 64},    {0xd1, L3, 1024, 4, 64},
    {0xd2, L3, 2048, 4, 64},   {0xd6, L3, 1024, 8, 64},
    {0xd7, L3, 2048, 8, 64},   {0xd8, L3, 4096, 8, 64},
    {0xdc, L3, 1536, 12, 64},  {0xdd, L3, 3072, 12, 64},
    {0xde, L3, 6144, 12, 64},  {0xe2, L3, 2048, 16, 64},
    {0xe3, L3, 4096, 16, 64},  {0xe4, L3, 8192, 16, 64},
    {0xea, L3, 12288, 24, 64}, {0xeb, L3, 18432, 24, 64},
    {0xec, L3, 24576, 24, 64}, {0},
};

/* Descriptor 0x49 is the second level on some models and the third on others: the last on all. */
static void decode_descriptors(struct cpuid_registers leaf,
                               struct cpu_cache found[CPU_CACHE_COUNT]) {
  const uint32_t words[] = {leaf.eax & ~UINT32_C(0xff), leaf.ebx, leaf.ecx, leaf.edx};
  for (size_t word = 0; word < sizeof words / sizeof *words; word++) {
    bool reserved = bits(words[word], 31, 31);
    for (uint32_t codes = reserved ? 0 : words[word]; codes; codes >>= 8)
      for (const struct descriptor *d = descriptors; d->code; d++)
        if (d->code == (uint8_t)codes)
          found[d->level] = shape_of(d->kib * UINT64_C(1024), d->ways, d->line, "CPUID leaf 2");
  }
}

enum { ALL_WAYS = 0xff };

static struct cpu_cache amd_shape(uint64_t kib, uint32_t ways, uint32_t word, const char *origin) {
  uint32_t line = bits(word, 7, 0);
  if (ways == ALL_WAYS && line)
    ways = (uint32_t)(kib * 1024 / line);
  return shape_of(kib * 1024, ways, line, origin);
}

static void decode_amd_first_level(uint32_t word, struct cpu_cache *level) {
  *level = amd_shape(bits(word, 31, 24), bits(word, 23, 16), word, "CPUID 0x80000005");
}

static void decode_amd_outer_levels(struct cpuid_registers leaf,
                                    struct cpu_cache found[CPU_CACHE_COUNT]) {
  enum { SEE_THE_LIST = 9 };
  static const uint8_t ways[16] = {0, 1, 2, 3, 4, 6, 8, 0, 16, 0, 32, 48, 64, 96, 128, ALL_WAYS};
  const char *origin = "CPUID 0x80000006";
  uint32_t second = bits(leaf.ecx, 15, 12);
  uint32_t third = bits(leaf.edx, 15, 12);
  if (second == SEE_THE_LIST || third == SEE_THE_LIST)
    return;
  if (second)
    found[CPU_L2] = amd_shape(bits(leaf.ecx, 31, 16), ways[second], leaf.ecx, origin);
  if (third)
    found[CPU_L3] =
        amd_shape(bits(leaf.edx, 31, 18) * UINT64_C(512), ways[third], leaf.edx, origin);
}

static void decode_extended(cpuid_function *ask, struct cpu_cache found[CPU_CACHE_COUNT]) {
  enum { TOPOLOGY_BIT = 22 };
  uint32_t highest = ask(EXTENDED(0), 0).eax;
  if (highest >= EXTENDED(0x1d) && bits(ask(EXTENDED(1), 0).ecx, TOPOLOGY_BIT, TOPOLOGY_BIT))
    decode_list(ask, EXTENDED(0x1d), "CPUID 0x8000001D", found);
  if (found[CPU_DATA_L1].size || highest < EXTENDED(5))
    return;
  struct cpuid_registers first = ask(EXTENDED(5), 0);
  decode_amd_first_level(first.ecx, &found[CPU_DATA_L1]);
  decode_amd_first_level(first.edx, &found[CPU_CODE_L1]);
  if (found[CPU_DATA_L1].size && highest >= EXTENDED(6))
    decode_amd_outer_levels(ask(EXTENDED(6), 0), found);
}

void cpuid_decode(cpuid_function *ask, struct cpu_cache found[CPU_CACHE_COUNT]) {
  struct cpuid_registers first = ask(0, 0);
  const uint32_t vendor[] = {first.ebx, first.edx, first.ecx};
  if (memcmp(vendor, "AuthenticAMD", sizeof vendor) != 0 &&
      memcmp(vendor, "HygonGenuine", sizeof vendor) != 0) {
    if (first.eax >= 4)
      decode_list(ask, 4, "CPUID leaf 4", found);
    if (!found[CPU_DATA_L1].size && first.eax >= 2)
      decode_descriptors(ask(2, 0), found);
  }
  if (!found[CPU_DATA_L1].size)
    decode_extended(ask, found);
}

static struct cpuid_registers ask_this_processor(uint32_t leaf, uint32_t subleaf) {
  struct cpuid_registers answer;
  __cpuid_count(leaf, subleaf, answer.eax, answer.ebx, answer.ecx, answer.edx);
  return answer;
}

void cpu_describe_caches(struct cpu_cache found[CPU_CACHE_COUNT]) {
  cpuid_decode(ask_this_processor, found);
}
