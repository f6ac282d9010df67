/* Runs the caches on a batch of events, when some analysis wants every access, and notes in it what
 * each access missed and brought in. */
#ifndef RUNTIME_ANALYSES_CACHE_EVENTS_H
#define RUNTIME_ANALYSES_CACHE_EVENTS_H

#include "runtime/analyses/cache/cache.h"

void events_run(struct cache_thread *state, struct batch *batch);

/* Every level must have this. */
fill_listener events_note_fill;

#endif
