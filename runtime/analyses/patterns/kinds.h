/* What is kept of the runs in one site's addresses: how many accesses lie in each kind of run, and
 * the first few runs. */
#ifndef RUNTIME_ANALYSES_PATTERNS_KINDS_H
#define RUNTIME_ANALYSES_PATTERNS_KINDS_H

#include "support/runs.h"

/* Ties go to the earlier kind. */
enum pattern_kind {
  PATTERN_FIXED,
  PATTERN_SEQUENTIAL,
  PATTERN_STRIDED,
  PATTERN_SEQUENTIAL_STRIDED,
  PATTERN_IRREGULAR,
  PATTERN_KINDS,
};

enum { KEPT_RUNS = 3 };

/* Zero-initialise it, but for `size`. Neighbouring irregular accesses make one run. */
struct run_tally {
  uint32_t size; /* of an access */
  bool ends_irregular;
  uint64_t run_count;
  uint64_t accesses[PATTERN_KINDS];
  struct run kept[KEPT_RUNS]; /* an irregular one has depth 0, and its length in of[0].count */
};

/* A run_sink's `take`. */
void tally_take(void *tally, const struct run *run);

uint64_t tally_accesses(const struct run_tally *tally);
enum pattern_kind tally_kind(const struct run_tally *tally);
const char *pattern_name(enum pattern_kind kind);
/* As in "0x1000: 100 by +64; 7 irregular; ...". */
void tally_print(const struct run_tally *tally, struct text *text);

#endif
