/* Scales the samples to the exact counts, and fills the tables that no exact analysis does. */
#ifndef RUNTIME_ANALYSES_EXPLAIN_ESTIMATES_H
#define RUNTIME_ANALYSES_EXPLAIN_ESTIMATES_H

#include "runtime/collect/collect.h"

void collect_estimates(struct collector *collector);

#endif
