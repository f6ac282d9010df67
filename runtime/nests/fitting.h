/* Turns one entry of a nest into linear functions of its counters. Each is read off at the middle
 * of the nest, and then checked at points scattered within it and at its corners. */
#ifndef RUNTIME_NESTS_FITTING_H
#define RUNTIME_NESTS_FITTING_H

#include "runtime/model/program.h"
#include "runtime/nests/terms.h"

struct nest_entry {
  const struct function *function;
  uint32_t root; /* among its parts */
  const int64_t *inputs;
};

struct fitted_part {
  uint32_t flags, depth;
  struct linear start, extent;
};

uint32_t nest_part_count(const struct function *function, uint32_t root);

/* An estimate: each inner loop is taken to run as it does in the middle of the loops around it. */
uint64_t nest_accesses(const struct nest_entry *entry);

/* `fitted` is zeroed, and has an element for each part. */
void nest_fit(const struct nest_entry *entry, struct fitted_part *fitted);

#endif
