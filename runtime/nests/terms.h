/* The values of a nest's terms, in one entry of it. */
#ifndef RUNTIME_NESTS_TERMS_H
#define RUNTIME_NESTS_TERMS_H

#include "profile/linear.h"

#include <stdbool.h>

struct term_values {
  const struct mprof_term *terms;
  const int64_t *inputs;
};

/* `iterations` count from 0 in each loop. False if the term has no value there, as when it loads
 * from memory that is not mapped. */
bool term_value(const struct term_values *values, uint32_t term, const struct point *iterations,
                int64_t *value);

#endif
