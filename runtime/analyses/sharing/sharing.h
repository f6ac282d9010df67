/* Each thread notes on its own what it does to each line. Threads are compared only when the
 * profile is collected, so the result does not depend on when they ran. */
#ifndef RUNTIME_ANALYSES_SHARING_SHARING_H
#define RUNTIME_ANALYSES_SHARING_SHARING_H

#include "runtime/collect/collect.h"
#include "runtime/data/site_objects.h"
#include "runtime/events/analysis.h"
#include "support/ranges.h"
#include "support/shadow.h"

extern struct analysis sharing_analysis;

/* What one site_object did to one line. */
struct visit {
  struct visit *next;
  const struct site_object *site_object;
  uint64_t units; /* a bit for each that it accessed */
  uint64_t accesses : 63, has_repeated : 1;
};

enum origin { ORIGIN_ELSEWHERE, ORIGIN_OWN_HEAP, ORIGIN_OWN_STACK };

struct sharing_thread {
  struct shadow lines; /* of each, its first visit */
  struct arena visits;
  struct site_objects site_objects;
  struct ranges origins; /* tells data that threads share from addresses that they use in turn */
};

void collect_contention(struct collector *collector, unsigned line_shift);

#endif
