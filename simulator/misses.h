/* What the caches count. */
#ifndef SIMULATOR_MISSES_H
#define SIMULATOR_MISSES_H

#include <stdint.h>

enum depth { DEPTH_FIRST, DEPTH_L2, DEPTH_LL, DEPTH_COUNT };

/* Of one site, or of one block's fetches. */
struct misses {
  uint64_t misses[DEPTH_COUNT], write_backs[DEPTH_COUNT];
  uint64_t splits; /* accesses that lie in two lines; no level counts these */
  void *site;      /* whose they are, for listeners; NULL for fetches and for what is not counted */
};

#endif
