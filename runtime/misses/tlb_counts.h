/* TLB misses on their way into a profile. */
#ifndef RUNTIME_MISSES_TLB_COUNTS_H
#define RUNTIME_MISSES_TLB_COUNTS_H

#include "runtime/collect/collect.h"
#include "simulator/tlb.h"

/* Of one site. */
struct tlb_counts {
  uint64_t at[TLB_LEVELS];
};

static inline void tlb_counts_add(struct tlb_counts *counts, unsigned levels_missed,
                                  uint64_t weight) {
  counts->at[0] += weight;
  counts->at[1] += levels_missed > 1 ? weight : 0;
}

/* A bit for each enum cost that the settings' TLB has. */
uint64_t tlb_measures(void);

void collect_tlb_shape(struct collector *collector);
void charge_tlb_misses(struct collector *collector, const struct frame_site *site,
                       struct tlb_counts counts);

#endif
