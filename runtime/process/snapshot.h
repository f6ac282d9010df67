/* Turns the state of the threads and analyses into a profile. */
#ifndef RUNTIME_PROCESS_SNAPSHOT_H
#define RUNTIME_PROCESS_SNAPSHOT_H

#include "profile/profile.h"

/* `annotate` may add facts and notes to each profile, when the rest is complete. */
void snapshots_start(int argc, char **argv, void (*annotate)(struct profile *profile));

/* Fills a profile. The caller has locked every thread. */
void snapshot_take(struct profile *profile);

#endif
