/* Which loops are worth running in parallel. Only the outermost parallel loop of a nest is, and
 * only if one entry does enough to pay for waking the threads. */
#ifndef REPORT_LOOP_WORK_H
#define REPORT_LOOP_WORK_H

#include "profile/profile.h"

/* Waking an OpenMP team and waiting for it takes a few microseconds: about so many instructions. */
enum { TEAM_START_INSTRUCTIONS = 10000 };

/* Instructions are those of a loop and of all that it runs. */
struct loop_work {
  uint64_t instructions;
  /* Of the contexts in which it is parallel, and no loop around it is. */
  uint64_t outermost_instructions, outermost_entries;
  /* Those that lie in no loop that is worth running in parallel. */
  uint64_t serial_instructions;
};

/* By loop; NULL without memory. */
const struct loop_work *measure_loop_work(const struct profile *profile, struct arena *arena);

/* The instructions that threads could share, less what starting them would cost; or 0. */
static inline uint64_t loop_worth(const struct loop_work *work) {
  bool pays = work->outermost_instructions / TEAM_START_INSTRUCTIONS >= work->outermost_entries;
  return pays ? work->outermost_instructions - work->outermost_entries * TEAM_START_INSTRUCTIONS
              : 0;
}

#endif
