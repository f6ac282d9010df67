/* Calls and an amount for each, by calling line: what `allocs` and `syscalls` both keep. A modelled
 * call has its tally in one of its sites. A call that other libraries make on a line's behalf has
 * no site, and is kept by frame and call. */
#ifndef RUNTIME_TALLY_TALLY_H
#define RUNTIME_TALLY_TALLY_H

#include "runtime/events/analysis.h"
#include "runtime/model/task.h"

/* An analysis's state in a site begins with this, and its state in a thread is a struct tallies. */
struct tally {
  uint64_t count, amount;
};

struct tallies {
  struct map indirect; /* from frame and call to a struct tally */
};

static inline void tally_add(struct tally *tally, uint64_t amount) {
  tally->count++;
  tally->amount += amount;
}

/* The calling thread, if an interposer should count what it is about to do: the analysis is on,
 * and the program's call in progress has none of the traits that would have it counted already. */
struct thread *tally_thread(enum analysis_id analysis, unsigned counted_traits);
/* Charges the program's call in progress. */
void tally_indirect(struct thread *thread, const struct analysis *analysis, uint64_t amount);

void tallies_reset(struct thread *thread, const struct analysis *analysis);
void tallies_collect(struct collector *collector, const struct analysis *analysis, enum cost count,
                     enum cost amount);

#endif
