/* The part of a profile that needs no analysis: the tree, lines, loops and calls. */
#ifndef RUNTIME_COLLECT_COUNTS_H
#define RUNTIME_COLLECT_COUNTS_H

#include "runtime/collect/collector.h"

/* A bit for each enum cost that collect_counts charges. */
#define COUNTED_COSTS                                                                              \
  (1U << COST_IR | 1U << COST_DR | 1U << COST_DW | 1U << COST_BYTES_READ |                         \
   1U << COST_BYTES_WRITTEN | 1U << COST_FLOPS)

void collect_counts(struct collector *collector);

/* Once everything has been charged: gives each call the costs of all that it ran. */
void add_inclusive_costs(struct collector *collector);
/* After the analyses: gives the accesses that no site makes a row, so that `objects` adds up. */
void add_compilers_object(struct collector *collector);

#endif
