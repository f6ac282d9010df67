/* What a processor says about its caches. */
#ifndef ARCH_X86_64_CPUID_H
#define ARCH_X86_64_CPUID_H

#include <stdbool.h>
#include <stdint.h>

enum cpu_cache_id { CPU_CODE_L1, CPU_DATA_L1, CPU_L2, CPU_L3, CPU_CACHE_COUNT };

struct cpu_cache {
  uint64_t size; /* 0 if it is not described */
  uint32_t ways, line;
  const char *origin; /* who described it */
};

/* Records a cache by its depth, from 1, and by what it holds. A fourth level is left out. */
void record_cache(struct cpu_cache found[CPU_CACHE_COUNT], uint64_t depth, bool code, bool data,
                  struct cpu_cache shape);

/* Fills zeroed caches from this processor's answers, and checks nothing. It asks as little as it
 * can, because in a virtual machine every question traps. */
void cpu_describe_caches(struct cpu_cache found[CPU_CACHE_COUNT]);

struct cpuid_registers {
  uint32_t eax, ebx, ecx, edx;
};

typedef struct cpuid_registers cpuid_function(uint32_t leaf, uint32_t subleaf);

/* Likewise for any processor. */
void cpuid_decode(cpuid_function *ask, struct cpu_cache found[CPU_CACHE_COUNT]);

#endif
