/* Questions that several reports ask of a profile. */
#ifndef PROFILE_QUERIES_H
#define PROFILE_QUERIES_H

#include "profile/profile.h"
#include "support/languages.h"

struct costs profile_totals(const struct profile *profile);

/* Whether the profile has the tables of this analysis, exact or estimated. */
bool profile_ran(const struct profile *profile, const char *analysis);

/* Whether the tables of this analysis hold the estimates of `explain`, as the fact `estimated`
 * says. */
bool profile_estimates(const struct profile *profile, const char *analysis);

/* Whether the run failed, was killed, or had not ended when the profile was written. */
bool profile_ended_badly(const struct profile *profile);

/* A bit for each enum cost that the profile has, and that is an estimate. */
uint64_t estimated_costs(const struct profile *profile);

static inline uint64_t accesses_in(const struct costs *costs) {
  return costs->of[COST_DR] + costs->of[COST_DW];
}
static inline uint64_t bytes_in(const struct costs *costs) {
  return costs->of[COST_BYTES_READ] + costs->of[COST_BYTES_WRITTEN];
}
static inline uint64_t mean_access_size(const struct costs *costs) {
  return bytes_in(costs) / max_u64(accesses_in(costs), 1);
}

/* The reads and writes that reach a data level, and those that miss it. */
struct traffic {
  uint64_t loads, load_misses, stores, store_misses;
};

enum { DATA_LEVELS = 3 };

struct data_level {
  const char *name;
  enum cost load_misses, store_misses, write_backs;
};

extern const struct data_level data_levels[DATA_LEVELS];

/* How many of them were simulated. */
int data_depth_count(const struct profile *profile);

struct traffic traffic_at(const struct profile *profile, const struct costs *costs, int level);

/* What lists are ranked by, unless the user says otherwise: misses of the first data level, else
 * of the TLB, else instructions. */
struct measure {
  const char *name;
  uint64_t costs; /* a bit for each enum cost that is added up */
};

struct measure usual_measure(const struct profile *profile);
uint64_t measure_of(struct measure measure, const struct costs *costs);

/* The verdict that holds for a loop: the gravest of its rows. 0 if it has none. */
row_id loop_verdict(const struct profile *profile, row_id loop);
const char *verdict_name(uint64_t verdict);
#define VERDICT_CAVEAT "A verdict holds for the input that ran."

/* The function that a place was written in. */
const char *place_function(const struct profile *profile, row_id place);

const struct language *place_language(const struct profile *profile, row_id place);

/* Where the program's own source inlined a place from a library, or else calls it most. */
row_id own_place(const struct profile *profile, row_id place, bool follows_calls);

/* Equal for the columns, inlined copies and instantiations of one source line. Without a line, a
 * function stands for itself. */
static inline struct map_key source_line_key(const struct place_row *place) {
  return (struct map_key){place->line ? place->file : place->function, place->line};
}

/* Chunks in all seven classes. */
uint64_t footprint_chunks(const struct footprint_row *row);

#endif
