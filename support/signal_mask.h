/* The calling thread's mask of blocked signals, as the kernel has it. Safe anywhere. */
#ifndef SUPPORT_SIGNAL_MASK_H
#define SUPPORT_SIGNAL_MASK_H

#include "arch/x86_64/system_call.h"

#include <signal.h>
#include <stdint.h>

static inline uint64_t signal_bit(int number) { return UINT64_C(1) << (number - 1); }

/* Both return the previous mask. */
static inline uint64_t set_signal_mask(uint64_t mask) {
  uint64_t previous = 0;
  system_call(SYS_rt_sigprocmask, SIG_SETMASK, &mask, &previous, sizeof mask);
  return previous;
}
static inline uint64_t block_signals(void) { return set_signal_mask(UINT64_MAX); }

#endif
