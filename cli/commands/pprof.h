/* The profile as pprof's gzipped profile.proto. */
#ifndef CLI_COMMANDS_PPROF_H
#define CLI_COMMANDS_PPROF_H

#include "profile/queries.h"

/* Each event is a type of sample, and `measure` is the one that pprof shows first. The profile
 * gains a few strings. */
void print_pprof(struct profile *profile, struct measure measure);

#endif
