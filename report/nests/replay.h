/* Runs a slice of a nest, changed or not, through the caches and the TLB.
 *
 * A slice cannot tell how long ago the lines that it meets for the first time were last used, so
 * their misses are kept apart wherever that matters. */
#ifndef REPORT_NESTS_REPLAY_H
#define REPORT_NESTS_REPLAY_H

#include "report/nests/hardware.h"
#include "report/nests/nest.h"

/* The misses in one run of a piece. */
struct miss_rates {
  bool is_known; /* the slice reached the piece */
  double old_lines[STAGES], new_lines[STAGES];
  double prefetched[STAGES]; /* of either, those that a prefetcher would foresee */
};

struct slicing {
  uint64_t steps; /* lines read and iterations begun; the replay stops after about so many */
  int64_t lanes;  /* how many iterations of the inner loop the compiled code runs at once */
  int eighths;    /* how far through the outermost loop the slice begins */
};

/* Fills `rates`, by the number of a piece's first part. Returns the steps taken, or 0 without
 * memory. */
uint64_t replay(const struct nest *nest, const struct change *change, struct slicing slicing,
                struct hardware *hardware, struct miss_rates *rates);

#endif
