/* Counts the blocks that each line allocates, and their bytes. runtime/libc does the counting, in
 * its models for instrumented code and in its interposers for the libraries that that calls. */
#include "runtime/analyses/allocs/allocs.h"

static void reset_thread(struct thread *thread) { tallies_reset(thread, &allocs_analysis); }

static void collect(struct collector *collector) {
  tallies_collect(collector, &allocs_analysis, COST_ALLOC_COUNT, COST_ALLOC_SIZE);
}

struct analysis allocs_analysis = {
    .measures = UINT64_C(1) << COST_ALLOC_COUNT | UINT64_C(1) << COST_ALLOC_SIZE,
    .thread_size = sizeof(struct tallies),
    .site_size = sizeof(struct tally),
    .reset_thread = reset_thread,
    .collect = collect,
};
