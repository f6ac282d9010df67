#include "runtime/misses/tlb_counts.h"

#include "runtime/model/run_settings.h"

#include <inttypes.h>

static bool has_second_level(void) { return settings.tlb.levels[1].entries != 0; }

uint64_t tlb_measures(void) {
  return UINT64_C(1) << COST_TLB1_MISSES | (uint64_t)has_second_level() << COST_TLB2_MISSES;
}

void collect_tlb_shape(struct collector *collector) {
  struct text shape = {0};
  for (int level = 0; level < 1 + has_second_level(); level++)
    text_format(&shape, "%u,%u,", settings.tlb.levels[level].entries,
                settings.tlb.levels[level].ways);
  text_format(&shape, "%" PRIu64, settings.tlb.page);
  profile_set_fact(collector_profile(collector), "tlb", text_string(&shape));
  text_release(&shape);
}

void charge_tlb_misses(struct collector *collector, const struct frame_site *site,
                       struct tlb_counts counts) {
  struct costs costs = {
      .of = {[COST_TLB1_MISSES] = counts.at[0], [COST_TLB2_MISSES] = counts.at[1]}};
  if (counts.at[0])
    charge_site(collector, site, &costs);
}
