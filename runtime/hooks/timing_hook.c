/* Times a sample of the calls that leave instrumented code. The gaps between a call's samples grow
 * with its count, and each sample stands for the calls of its gap. Hook-safe code. */
#include "arch/x86_64/cpu.h"
#include "runtime/hooks/hooks.h"
#include "support/clock.h"

enum {
  LONGEST_GAP = 4096,
  /* Beyond this a call may have waited, or lost the processor, and only the kernel can tell. */
  LONG_CYCLES = 30000,
  /* Asking the kernel disturbs a short call, so a call's first samples decide whether to go on. */
  FIRST_SAMPLES = 3,
  USUALLY_LONG_CYCLES = LONG_CYCLES / 16,
};

static struct { uint64_t cycles, nanoseconds; } start;

void timing_start(void) {
  start.nanoseconds = nanoseconds_of(CLOCK_MONOTONIC);
  start.cycles = cpu_cycles();
}

static uint64_t to_cycles(uint64_t nanoseconds) {
  enum { MICROSECOND = 1000 };
  uint64_t microseconds = (nanoseconds_of(CLOCK_MONOTONIC) - start.nanoseconds) / MICROSECOND + 1;
  return (cpu_cycles() - start.cycles) / microseconds * nanoseconds / MICROSECOND;
}

/* Uneven, so that a call which is slow every so many times is neither always nor never met. */
static uint32_t gap_after(uint32_t timed) {
  uint64_t longest = min_u64(timed / 2, LONGEST_GAP);
  return (uint32_t)(longest - hash_mix(1, timed) % (longest / 2 + 1));
}

static void finish(struct call_timer *timer, struct mprof_timing *timing, uint64_t now) {
  uint64_t cycles = now - timer->started;
  cycles -= min_u64(cycles, timer->overhead);
  if (cycles > LONG_CYCLES)
    cycles = timer->processor_time
                 ? min_u64(cycles, to_cycles(nanoseconds_of(CLOCK_THREAD_CPUTIME_ID) -
                                             timer->processor_time))
                 : LONG_CYCLES;
  if (timing->timed > UINT32_MAX / 2) {
    timing->timed /= 2;
    timing->cycles /= 2;
  }
  uint32_t weight = gap_after(timing->timed) + 1;
  timing->timed += weight;
  timing->cycles += weight * cycles;
  timing->countdown = (int32_t)gap_after(timing->timed);
}

void timing_hook(struct thread *thread, const struct record *probe) {
  uint64_t now = cpu_cycles();
  struct mprof_timing *timing = (void *)((char *)probe->subject + probe->address);
  struct call_timer *timer = &thread->call_timer;
  bool is_running = timer->timing == timing;
  if (probe->word == MPROF_TIMING_PREPARE && thread->mode == MODE_ON && !is_running) {
    bool may_be_long = timing->timed < FIRST_SAMPLES ||
                       timing->cycles > (uint64_t)timing->timed * USUALLY_LONG_CYCLES;
    timer->timing = timing;
    timer->clock = thread->shared.clock;
    timer->processor_time = may_be_long ? nanoseconds_of(CLOCK_THREAD_CPUTIME_ID) : 0;
    timer->started = cpu_cycles();
  } else if (probe->word == MPROF_TIMING_START && is_running) {
    timer->overhead = now - timer->started;
    timer->started = cpu_cycles();
  } else {
    /* If the clock has moved, instrumented code ran: the callee itself, or what it called back. */
    if (probe->word == MPROF_TIMING_STOP && is_running && thread->shared.clock == timer->clock)
      finish(timer, timing, now);
    else
      timing->countdown = thread->mode == MODE_ON ? LONGEST_GAP : LONGEST_GAP / 16;
    timer->timing = NULL;
  }
}
