/* Each processor below is a table of the answers that CPUID gives, and each folder of machines/
 * stands for a root directory. */
#include "settings/host.h"

#include <sched.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

struct answer {
  uint32_t leaf, subleaf;
  struct cpuid_registers registers;
};

#define INTEL(highest)                                                                             \
  {                                                                                                \
    0, 0, { highest, 0x756e6547, 0x6c65746e, 0x49656e69 }                                          \
  }
#define AMD(highest_extended)                                                                      \
  {0, 0, {0x10, 0x68747541, 0x444d4163, 0x69746e65}}, {                                            \
    0x80000000, 0, { .eax = highest_extended }                                                     \
  }

static const struct answer *answers;
static size_t answer_count, questions;

static struct cpuid_registers ask(uint32_t leaf, uint32_t subleaf) {
  questions++;
  for (size_t i = 0; i < answer_count; i++)
    if (answers[i].leaf == leaf && answers[i].subleaf == subleaf)
      return answers[i].registers;
  return (struct cpuid_registers){0};
}

static struct geometry caches[LEVEL_COUNT];
static struct text text;

/* I1, D1, L2 and LL, and then where the last came from. */
static const char *detect(const char *root, const struct answer *processor, size_t count) {
  answers = processor;
  answer_count = count;
  questions = 0;
  struct cpu_cache by_processor[CPU_CACHE_COUNT] = {{0}};
  cpuid_decode(ask, by_processor);
  host_caches(by_processor, root, caches);
  text_clear(&text);
  for (int level = 0; level < LEVEL_COUNT; level++) {
    geometry_print(&caches[level], &text);
    text_add(&text, " ");
  }
  text_add(&text, caches[LEVEL_LL].origin);
  return text_string(&text);
}
#define DETECT(machine, processor) detect(MACHINES "/" machine, processor, COUNT_OF(processor))

static void intel_lists_its_caches(void **state) {
  (void)state;
  static const struct answer skylake[] = {INTEL(0x16),
                                          {4, 0, {0x1c004121, 0x01c0003f, 0x003f, 0}},
                                          {4, 1, {0x1c004122, 0x01c0003f, 0x003f, 0}},
                                          {4, 2, {0x1c004143, 0x00c0003f, 0x03ff, 0}},
                                          {4, 3, {0x1c03c163, 0x03c0003f, 0x1fff, 6}}};
  assert_string_equal(DETECT("bare", skylake), "32K,8,64 32K,8,64 256K,4,64 8M,16,64 CPUID leaf 4");
  assert_int_equal(questions, 5);

  /* 0x1c000 sets of 15 ways of 64 bytes are 105M. */
  static const struct answer sapphire_rapids[] = {INTEL(0x20),
                                                  {4, 0, {0xfc004121, 0x02c0003f, 0x0003f, 0}},
                                                  {4, 1, {0xfc004122, 0x01c0003f, 0x0003f, 0}},
                                                  {4, 2, {0xfc004143, 0x03c0003f, 0x007ff, 0}},
                                                  {4, 3, {0xfc1fc163, 0x0380003f, 0x1bfff, 4}}};
  assert_string_equal(DETECT("bare", sapphire_rapids),
                      "32K,8,64 48K,12,64 2M,16,64 105M,15,64 CPUID leaf 4");

  static const struct answer core2[] = {INTEL(0xd),
                                        {4, 0, {0x04000121, 0x01c0003f, 0x03f, 1}},
                                        {4, 1, {0x04000122, 0x01c0003f, 0x03f, 1}},
                                        {4, 2, {0x04004143, 0x05c0003f, 0xfff, 1}}};
  assert_string_equal(DETECT("bare", core2), "32K,8,64 32K,8,64 off 6M,24,64 CPUID leaf 4");
}

static void partitions_and_full_associativity_count(void **state) {
  (void)state;
  /* D1 is 64 lines in one set; L2 has 1024 sets of 8 ways of 2 partitions. */
  static const struct answer odd[] = {INTEL(4),
                                      {4, 0, {0x321, 0x0000003f, 0x03f, 0}},
                                      {4, 1, {0x122, 0x01c0003f, 0x03f, 0}},
                                      {4, 2, {0x143, 0x01c0103f, 0x3ff, 0}}};
  assert_string_equal(DETECT("bare", odd), "32K,8,64 4K,64,64 off 1M,8,64 CPUID leaf 4");
}

static void old_intel_has_descriptors(void **state) {
  (void)state;
  /* 0x30, 0x2c and 0x7d are caches. The top bit of ECX says to ignore its 0x47. */
  static const struct answer pentium_m[] = {INTEL(2),
                                            {2, 0, {0x02b3b001, 0xf0, 0x80000047, 0x2c04307d}}};
  assert_string_equal(DETECT("bare", pentium_m), "32K,8,64 32K,8,64 off 2M,8,64 CPUID leaf 2");

  /* A trace cache is no I1, so that comes from elsewhere. */
  static const struct answer pentium_4[] = {INTEL(2), {2, 0, {0x665b5001, 0, 0, 0x007a7000}}};
  assert_string_equal(DETECT("bare", pentium_4), "32K,8,64 8K,4,64 off 256K,8,64 CPUID leaf 2");
  assert_string_equal(caches[LEVEL_I1].origin, "default");
}

/* In this guest, 0x80000006 describes the host's 384M. */
static const struct answer epyc_guest[] = {
    AMD(0x80000020),
    {0x80000005, 0, {0, 0, 0x20080140, 0x20080140}},
    {0x80000006, 0, {0, 0, 0x02006140, 0x0c009140}},
    {0x8000001d, 0, {0x0121, 0x01c0003f, 0x003f, 0}},
    {0x8000001d, 1, {0x0122, 0x01c0003f, 0x003f, 0}},
    {0x8000001d, 2, {0x0143, 0x01c0003f, 0x03ff, 2}},
    {0x8000001d, 3, {0x4163, 0x03c0003f, 0x7fff, 1}},
    {0x80000001, 0, {.ecx = 1 << 22}},
};

static void amd_lists_its_caches(void **state) {
  (void)state;
  assert_string_equal(DETECT("bare", epyc_guest),
                      "32K,8,64 32K,8,64 512K,8,64 32M,16,64 CPUID 0x8000001D");
}

static void old_amd_has_codes_for_ways(void **state) {
  (void)state;
  static const struct answer phenom[] = {AMD(0x8000001b),
                                         {0x80000005, 0, {0, 0, 0x40020140, 0x40020140}},
                                         {0x80000006, 0, {0, 0, 0x02008140, 0x0030b140}}};
  assert_string_equal(DETECT("bare", phenom),
                      "64K,2,64 64K,2,64 512K,16,64 6M,48,64 CPUID 0x80000006");
}

static void sysfs_and_then_defaults_fill_the_gaps(void **state) {
  (void)state;
  /* Without its last answer the guest has no list, and 0x80000006 refers to the list. */
  assert_string_equal(detect(MACHINES "/container", epyc_guest, COUNT_OF(epyc_guest) - 1),
                      "32K,8,64 32K,8,64 off 1280K,20,64 sysfs");
  assert_string_equal(detect(MACHINES "/container", NULL, 0),
                      "32K,8,64 48K,12,64 off 1280K,20,64 sysfs");
  assert_string_equal(detect(MACHINES "/bare", NULL, 0),
                      "32K,8,64 32K,8,64 512K,8,64 8M,16,64 default");
}

static void this_processor_agrees_with_sysfs(void **state) {
  (void)state;
  /* sysfs describes the first processor, and cores may differ. */
  cpu_set_t first = {0};
  CPU_SET(0, &first);
  struct cpu_cache kernel[CPU_CACHE_COUNT] = {{0}};
  struct cpu_cache processor[CPU_CACHE_COUNT] = {{0}};
  sysfs_decode("", kernel);
  if (!kernel[LEVEL_D1].size || sched_setaffinity(0, sizeof first, &first) != 0)
    skip();
  cpu_describe_caches(processor);
  for (int level = 0; level < CPU_CACHE_COUNT; level++) {
    assert_int_equal(processor[level].size, kernel[level].size);
    assert_int_equal(processor[level].ways, kernel[level].ways);
    assert_int_equal(processor[level].line, kernel[level].line);
  }
}

static const char *repair(enum level level, uint64_t size, uint32_t ways, uint32_t line) {
  struct geometry geometry = {size, ways, line, POLICY_LRU, true, "sysfs"};
  text_clear(&text);
  geometry_repair(&geometry, level, &text);
  return text_string(&text);
}

static void implausible_shapes_are_repaired_aloud(void **state) {
  (void)state;
  assert_string_equal(repair(LEVEL_LL, 105 << 20, 15, 64), "");
  assert_string_equal(repair(LEVEL_L2, 0, 0, 0), "");
  assert_string_equal(repair(LEVEL_D1, 32768, 0, 0),
                      "memprof: sysfs gives an implausible D1 of 32K,0,0; using 32K,8,64 (set "
                      "MEMPROF_D1 to choose)\n");
  assert_non_null(strstr(repair(LEVEL_D1, 1 << 30, 8, 64), "using 32K,8,64"));
  assert_non_null(strstr(repair(LEVEL_L2, 1 << 20, 16, 48), "using 1M,16,64"));
  assert_non_null(strstr(repair(LEVEL_I1, 2048, 64, 64), "using 2K,8,64"));
  /* 42 whole sets of 768 bytes. */
  assert_non_null(strstr(repair(LEVEL_D1, 32768, 12, 64), "using 32256,12,64"));
}

static void memory_is_the_least_of_the_limits(void **state) {
  (void)state;
  /* The group itself says "max", and its parent 64M. */
  assert_int_equal(host_memory(MACHINES "/container"), 64 << 20);
  /* Version 1, with only the top of the group's path mounted. */
  assert_int_equal(host_memory(MACHINES "/old-container"), 32 << 20);
  assert_in_range(host_memory(MACHINES "/bare"), 128 << 20, UINT64_C(1) << 50);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(intel_lists_its_caches),
      cmocka_unit_test(partitions_and_full_associativity_count),
      cmocka_unit_test(old_intel_has_descriptors),
      cmocka_unit_test(amd_lists_its_caches),
      cmocka_unit_test(old_amd_has_codes_for_ways),
      cmocka_unit_test(sysfs_and_then_defaults_fill_the_gaps),
      cmocka_unit_test(this_processor_agrees_with_sysfs),
      cmocka_unit_test(implausible_shapes_are_repaired_aloud),
      cmocka_unit_test(memory_is_the_least_of_the_limits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
