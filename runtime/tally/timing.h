/* The time that system calls take. */
#ifndef RUNTIME_TALLY_TIMING_H
#define RUNTIME_TALLY_TIMING_H

#include "runtime/tally/tally.h"

#include <time.h>

/* What `syscalls` keeps in a site. */
struct timed_calls {
  struct tally tally;
  uint64_t started; /* 0 unless a call that is being counted is in progress */
};

static inline uint64_t nanoseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * UINT64_C(1000000000) + (uint64_t)now.tv_nsec;
}

#endif
