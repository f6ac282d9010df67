#include "profile/queries.h"

#include "support/paths.h"

#include <string.h>

#define BIT(cost) (UINT64_C(1) << (cost))

enum { LONGEST_CHAIN = 64 };

const struct data_level data_levels[DATA_LEVELS] = {
    {"D1", COST_D1MR, COST_D1MW, COST_D1WB},
    {"L2", COST_D2MR, COST_D2MW, COST_D2WB},
    {"LL", COST_DLMR, COST_DLMW, COST_DLWB},
};

struct costs profile_totals(const struct profile *profile) {
  struct costs totals = {0};
  for (row_id id = 1; id <= profile_line_count(profile); id++)
    costs_add(&totals, &profile_line(profile, id)->self);
  return totals;
}

static bool fact_lists(const struct profile *profile, const char *fact, const char *analysis) {
  for (const char *name = profile_get_fact(profile, fact); *name;) {
    size_t length = strcspn(name, ", ");
    if (length == strlen(analysis) && strncmp(name, analysis, length) == 0)
      return true;
    name += length + strspn(name + length, ", ");
  }
  return false;
}

bool profile_estimates(const struct profile *profile, const char *analysis) {
  return fact_lists(profile, "estimated", analysis);
}

uint64_t estimated_costs(const struct profile *profile) {
  uint64_t tlb = UINT64_C(1) << COST_TLB1_MISSES | UINT64_C(1) << COST_TLB2_MISSES;
  uint64_t transfers = UINT64_C(1) << COST_TRANSFERS;
  return profile->measured & ((profile_estimates(profile, "tlb") ? tlb : 0) |
                              (profile_estimates(profile, "sharing") ? transfers : 0));
}

bool profile_ran(const struct profile *profile, const char *analysis) {
  return fact_lists(profile, "analyses", analysis) || profile_estimates(profile, analysis);
}

bool profile_ended_badly(const struct profile *profile) {
  const char *ended = profile_get_fact(profile, "ended");
  return *ended && !strstr(ended, "with status 0");
}

int data_depth_count(const struct profile *profile) {
  int count = 0;
  for (int level = 0; level < DATA_LEVELS; level++)
    count += profile_measures(profile, data_levels[level].load_misses);
  return count;
}

struct traffic traffic_at(const struct profile *profile, const struct costs *costs, int level) {
  struct traffic traffic = {.load_misses = costs->of[COST_DR], .store_misses = costs->of[COST_DW]};
  for (const struct data_level *at = data_levels; at <= &data_levels[level]; at++)
    if (profile_measures(profile, at->load_misses))
      traffic = (struct traffic){traffic.load_misses, costs->of[at->load_misses],
                                 traffic.store_misses, costs->of[at->store_misses]};
  return traffic;
}

struct measure usual_measure(const struct profile *profile) {
  static const struct measure choices[] = {
      {"D1 misses", BIT(COST_D1MR) | BIT(COST_D1MW)},
      {"L2 misses", BIT(COST_D2MR) | BIT(COST_D2MW)},
      {"LL misses", BIT(COST_DLMR) | BIT(COST_DLMW)},
      {"TLB misses", BIT(COST_TLB1_MISSES)},
  };
  for (size_t choice = 0; choice < COUNT_OF(choices); choice++)
    if (profile->measured & choices[choice].costs)
      return choices[choice];
  return (struct measure){"instructions", BIT(COST_IR)};
}

uint64_t measure_of(struct measure measure, const struct costs *costs) {
  uint64_t sum = 0;
  for (uint64_t rest = measure.costs; rest; rest &= rest - 1)
    sum += costs->of[__builtin_ctzll(rest)];
  return sum;
}

row_id loop_verdict(const struct profile *profile, row_id loop) {
  row_id id = 0;
  for (int verdict = VERDICT_SERIAL; verdict >= 0 && !id; verdict--)
    id = profile_find_verdict(profile,
                              (struct verdict_row){.loop = loop, .verdict = (uint64_t)verdict});
  return id;
}

const char *verdict_name(uint64_t verdict) {
  switch (verdict) {
  case VERDICT_PARALLEL:
    return "parallel";
  case VERDICT_WITH_CLAUSES:
    return "parallel-with-clauses";
  case VERDICT_SERIAL:
    return "serial";
  default:
    return "unknown";
  }
}

const char *place_function(const struct profile *profile, row_id place) {
  const struct place_row *row = profile_place(profile, place);
  return profile_string(profile,
                        row->within ? row->within : profile_function(profile, row->function)->name);
}

const struct language *place_language(const struct profile *profile, row_id place) {
  string_id name = profile_function(profile, profile_place(profile, place)->function)->language;
  return &languages[language_named(profile_string(profile, name))];
}

static row_id commonest_call(const struct profile *profile, row_id function) {
  struct call_row best = {0};
  for (row_id id = 1; id <= profile_call_count(profile); id++) {
    const struct call_row *call = profile_call(profile, id);
    if (call->callee == function && call->count > best.count &&
        profile_place(profile, call->place)->function != function)
      best = *call;
  }
  return best.place;
}

row_id own_place(const struct profile *profile, row_id place, bool follows_calls) {
  row_id at = place;
  for (int steps = 0; at && steps < LONGEST_CHAIN; steps++) {
    const struct place_row *row = profile_place(profile, at);
    if (!is_library_source(profile_string(profile, row->file)))
      return at;
    at = row->inlined_at || !follows_calls ? row->inlined_at
                                           : commonest_call(profile, row->function);
  }
  return place;
}

uint64_t footprint_chunks(const struct footprint_row *row) {
  return row->load + row->store + row->load_store + row->code + row->load_code + row->store_code +
         row->load_store_code;
}
