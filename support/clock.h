/* The kernel's clocks, for hook-safe code too. */
#ifndef SUPPORT_CLOCK_H
#define SUPPORT_CLOCK_H

#include "arch/x86_64/system_call.h"

#include <stdint.h>
#include <time.h>

#define MILLISECOND UINT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

static inline uint64_t nanoseconds_of(clockid_t clock) {
  struct timespec now;
  now.tv_sec = now.tv_nsec = 0; /* an initialiser may become a call of memset */
  system_call(SYS_clock_gettime, clock, &now);
  return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

/* Through libc, which reads it without entering the kernel. */
static inline uint64_t nanoseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

#endif
