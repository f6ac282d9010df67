/* A packed D1 of 64 sets, while most of its requests are runs. Its sets hold the ends of so many of
 * them that few are alike, so packed.h would have to take each line on its own. Instead the level
 * is turned on its side, to lie way by way, and one vector serves up to 16 lines. A single line
 * then costs more, so the level turns back when runs become few. */
#ifndef SIMULATOR_TURNED_H
#define SIMULATOR_TURNED_H

#include "simulator/level.h"

/* Notes requests that a packed D1 has run. Returns whether turning it has come to be worthwhile. */
bool turned_would_pay(struct cache_level *level, uint64_t requests, uint64_t lines);

void turned_begin(struct cache_level *level);
void turned_end(struct cache_level *level);

/* Returns the first request that it did not run. Unless that is `end`, the level has turned back.
 */
const struct request *turned_run(struct cache_level *level, const struct request *request,
                                 const struct request *end, bool is_contended);

#endif
