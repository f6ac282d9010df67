/* The caches and the TLB of a profile's run, set up again to try changes on. */
#ifndef REPORT_NESTS_HARDWARE_H
#define REPORT_NESTS_HARDWARE_H

#include "profile/queries.h"
#include "simulator/level.h"
#include "simulator/tlb.h"

/* Where an access can miss: the data levels, as in data_levels, and then those of the TLB. */
enum { STAGES = DATA_LEVELS + TLB_LEVELS };

struct miss_tally {
  struct misses caches;
  uint64_t tlbs[TLB_LEVELS];
};

static inline uint64_t tallied_at(const struct miss_tally *tally, int stage) {
  return stage < DATA_LEVELS ? tally->caches.misses[stage] : tally->tlbs[stage - DATA_LEVELS];
}

uint64_t misses_at(const struct costs *costs, int stage);

enum { SEEN_BITS = 22 };

struct hardware {
  uint64_t capacity[STAGES], cycles[STAGES]; /* 0 for a stage that is off */
  uint32_t line_shift;
  bool stores_fetch; /* D1 is write-allocate */
  struct cache_level levels[DATA_LEVELS];
  struct tlb tlb; /* without tags if the run had none */
  size_t queued;
  struct request queue[PASSED_REQUESTS];
  uint64_t lines_seen;
  uint64_t seen[(1 << SEEN_BITS) / 64]; /* a bit for each line, folded */
};

/* It is zeroed, and must be released whatever the result. False without memory or without D1. */
bool hardware_start(struct hardware *hardware, const struct profile *profile);
void hardware_release(struct hardware *hardware);
void hardware_empty(struct hardware *hardware);
/* Completes the tallies. */
void hardware_flush(struct hardware *hardware);

/* Whether the line has not been read since the caches were emptied. */
static inline bool hardware_is_new(struct hardware *hardware, uint64_t line) {
  uint64_t bit = (line + hash_mix(0, line >> SEEN_BITS)) % (1 << SEEN_BITS);
  uint64_t before = hardware->seen[bit / 64];
  hardware->seen[bit / 64] |= UINT64_C(1) << bit % 64;
  hardware->lines_seen += before != hardware->seen[bit / 64];
  return before != hardware->seen[bit / 64];
}

static inline void hardware_read(struct hardware *hardware, uint64_t line,
                                 struct miss_tally *tally) {
  uint64_t address = line << hardware->line_shift;
  for (unsigned levels = hardware->tlb.levels->tags ? tlb_access(&hardware->tlb, address, 1) : 0;
       levels--;)
    tally->tlbs[levels]++;
  hardware->queue[hardware->queued++] = request_of(&tally->caches, address, 1, REQUEST_READ);
  if (hardware->queued == COUNT_OF(hardware->queue))
    hardware_flush(hardware);
}

#endif
