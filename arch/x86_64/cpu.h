/* The processor's features and special registers. */
#ifndef ARCH_X86_64_CPU_H
#define ARCH_X86_64_CPU_H

#include "arch/x86_64/system_call.h"

#include <asm/prctl.h>
#include <stdbool.h>
#include <stdint.h>

/* For a function that may be called only if cpu_has_wide_vectors. PREFETCHW needs no test of its
 * own: Haswell, which has AVX2 without it, runs it as a no-op. */
#define WIDE_VECTORS __attribute__((target("avx2,bmi,bmi2,popcnt,prfchw")))

static inline bool cpu_has_wide_vectors(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

/* For a loop that waits for another core. */
static inline void cpu_pause(void) { __builtin_ia32_pause(); }

static inline uint64_t cpu_cycles(void) { return __builtin_ia32_rdtsc(); }

enum segment { SEGMENT_FS = ARCH_GET_FS, SEGMENT_GS = ARCH_GET_GS };

static inline uint64_t segment_base(enum segment segment) {
  uint64_t base = 0;
  system_call(SYS_arch_prctl, segment, &base);
  return base;
}

#endif
