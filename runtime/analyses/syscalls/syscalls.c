/* Counts the system calls that each line makes through the C library's wrappers, and the time until
 * they return. runtime/libc does the counting, as it does for allocs. */
#include "runtime/analyses/syscalls/syscalls.h"

static void reset_thread(struct thread *thread) { tallies_reset(thread, &syscalls_analysis); }

static void collect(struct collector *collector) {
  tallies_collect(collector, &syscalls_analysis, COST_SYS_COUNT, COST_SYS_TIME);
}

struct analysis syscalls_analysis = {
    .measures = UINT64_C(1) << COST_SYS_COUNT | UINT64_C(1) << COST_SYS_TIME,
    .thread_size = sizeof(struct tallies),
    .site_size = sizeof(struct timed_calls),
    .reset_thread = reset_thread,
    .collect = collect,
};
