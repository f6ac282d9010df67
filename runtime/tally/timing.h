/* The time that system calls take. */
#ifndef RUNTIME_TALLY_TIMING_H
#define RUNTIME_TALLY_TIMING_H

#include "runtime/tally/tally.h"
#include "support/clock.h"

/* What `syscalls` keeps in a site. */
struct timed_calls {
  struct tally tally;
  uint64_t started; /* 0 unless a call that is being counted is in progress */
};

#endif
