/* OpenMP's teams, as far as the program's calls show them. A phase lasts from the start of a team,
 * or one of its barriers, to the next, so only threads in the same phase run side by side. */
#ifndef RUNTIME_MODEL_TEAMS_H
#define RUNTIME_MODEL_TEAMS_H

#include "memprof/contract.h"

#include <stdatomic.h>

extern _Atomic uint32_t teams_started;

/* One thread's progress. Zero-initialise it. */
struct team_member {
  uint32_t team;     /* teams_started, when it last came to a barrier */
  uint32_t barriers; /* that it has come to in that team */
};

/* For a thread whose queue is empty, so that its events are all given the phase that they had. */
static inline void team_note(struct team_member *member, enum mprof_release release) {
  if (release == MPROF_RELEASE_TEAM_START) {
    teams_started++;
  } else if (release == MPROF_RELEASE_BARRIER) {
    uint32_t team = teams_started;
    *member = (struct team_member){team, member->team == team ? member->barriers + 1 : 1};
  }
}

static inline uint64_t team_phase(const struct team_member *member) {
  uint32_t team = teams_started;
  return (uint64_t)team << 32 | (member->team == team ? member->barriers : 0);
}

#endif
