/* What a change to a nest would gain. The nest is first replayed as it is: unless that misses as
 * the program did, the model does not fit, and nothing is predicted. */
#ifndef REPORT_NESTS_TRIAL_H
#define REPORT_NESTS_TRIAL_H

#include "report/nests/legality.h"
#include "report/nests/replay.h"

/* What the run measured of a piece. */
struct piece {
  double runs, instructions;
  uint64_t misses[STAGES];
};

/* Where nests are tried, one at a time. It is large, and starts as zeros. */
struct bench {
  const struct profile *profile;
  uint64_t steps_left;
  struct hardware hardware;
  struct prover prover;

  struct nest nest;
  struct slicing slicing;
  uint64_t footprint;
  bool fits; /* the loop around the access for which it was prepared */
  /* By the number of a piece's first part. */
  struct piece pieces[MPROF_MOST_NEST_PARTS];
  struct miss_rates unchanged[MPROF_MOST_NEST_PARTS], changed[MPROF_MOST_NEST_PARTS];
};

struct cycles {
  double memory, work; /* as the cost model has them */
  double chain; /* of arithmetic that waits for the iteration before; it runs beside those two */
  double best_memory;  /* if every miss overlapped as well as a prefetched one does */
  double outer_memory; /* the part of that which lies beyond the first cache and the first TLB */
};

struct outcome {
  struct change change;
  struct conditions conditions;
  /* For the loops that it concerns, over the whole run. */
  uint64_t misses_before[STAGES], misses_after[STAGES];
  struct cycles before, after;
};

/* Given the bench's nest: measures it, and replays it unchanged. False if time or memory has
 * run out. */
bool bench_prepare(struct bench *bench, const struct part *access);

/* Completes an outcome that has its change. False if time or memory has run out. */
bool bench_try(struct bench *bench, struct outcome *outcome);

/* The row of `loops` for a loop's part, or 0. */
row_id loop_row_of(const struct profile *profile, const struct part *loop);

#endif
