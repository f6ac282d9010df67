/* The profile's tables of accesses by object and by field. */
#ifndef RUNTIME_DATA_TABLES_H
#define RUNTIME_DATA_TABLES_H

#include "runtime/collect/collect.h"
#include "runtime/data/site_objects.h"

struct access_totals {
  uint64_t accesses, bytes, misses[MISS_LEVEL_COUNT];
};

void collect_site_object(struct collector *collector, const struct site_object *pair,
                         const struct access_totals *totals);

#endif
