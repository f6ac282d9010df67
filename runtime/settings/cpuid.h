/* What a processor says about its caches. */
#ifndef RUNTIME_SETTINGS_CPUID_H
#define RUNTIME_SETTINGS_CPUID_H

#include "runtime/settings/geometry.h"

struct cpuid_registers {
  uint32_t eax, ebx, ecx, edx;
};

typedef struct cpuid_registers cpuid_function(uint32_t leaf, uint32_t subleaf);

/* Fills zeroed levels from the answers of `ask` and nothing else. LEVEL_LL is the third level, a
 * level that is not described keeps the size 0, and nothing is checked. It asks as little as it
 * can, because in a virtual machine every question traps. */
void cpuid_decode(cpuid_function *ask, struct geometry found[LEVEL_COUNT]);

/* Records a cache by its depth, from 1, and by what it holds. A fourth level is left out. */
void record_cache(struct geometry found[LEVEL_COUNT], uint64_t depth, bool code, bool data,
                  struct geometry shape);

#endif
