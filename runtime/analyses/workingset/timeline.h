/* How many distinct units a thread touches in each step of its instructions.
 *
 * When the step must fit a run of unknown length, it doubles whenever the steps run out. The units
 * of two steps do not add up, since some are in both. So a first touch within a step is filed by
 * its reach: to how many of the aligned blocks of 1, 2, 4, ... steps around it the unit is new.
 * Joining neighbours drops the touches that were new only to a single step, and stays exact. */
#ifndef RUNTIME_ANALYSES_WORKINGSET_TIMELINE_H
#define RUNTIME_ANALYSES_WORKINGSET_TIMELINE_H

#include "profile/profile.h"

enum access_kind { ACCESS_READ, ACCESS_WRITTEN, ACCESS_EITHER, ACCESS_KINDS };

enum {
  TIMELINE_BLOCKS = 8,
  TIMELINE_MOST_FITTED = 1 << (TIMELINE_BLOCKS - 1),
  TIMELINE_FIRST_FITTED_STEP = 64,
};

struct step {
  uint64_t index;
  uint64_t by_reach[ACCESS_KINDS][TIMELINE_BLOCKS + 1];
};

/* Zero-initialise it, but for the first three fields. Positions and lengths are in instructions. */
struct timeline {
  uint32_t thread;
  uint64_t asked_length; /* 0 to fit the run */
  unsigned page_shift;   /* 0 unless pages are listed */

  uint64_t origin, length;
  uint64_t step_end, end;          /* of the open step, and of what has been seen */
  uint32_t began[TIMELINE_BLOCKS]; /* the time at which each block around the open step did */
  struct step *open;
  struct vector steps; /* those with an access */
  struct map pages;    /* from a step's index and a group of 64 pages to a bit for each */
};

/* Opens the step of an instruction at or beyond `step_end`, at a new time. */
bool timeline_open_step(struct timeline *timeline, uint64_t instruction, uint32_t time);

/* Counts a unit, if it was last touched in this way before the open step. */
static inline void timeline_count(struct timeline *timeline, enum access_kind kind, uint32_t last) {
  if (last >= timeline->began[0])
    return;
  unsigned reach = 0;
  for (int block = 0; block < TIMELINE_BLOCKS; block++)
    reach += last < timeline->began[block];
  timeline->open->by_reach[kind][reach]++;
}

bool timeline_note_page(struct timeline *timeline, uint64_t address);
void timeline_collect(const struct timeline *timeline, struct profile *profile, uint64_t unit);
/* Leaves it empty and ready for use. */
void timeline_clear(struct timeline *timeline);

#endif
