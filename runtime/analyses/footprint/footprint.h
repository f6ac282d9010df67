/* The footprint analysis as the hooks see it. They mark code, and mark data too unless some
 * analysis wants every access. */
#ifndef RUNTIME_ANALYSES_FOOTPRINT_FOOTPRINT_H
#define RUNTIME_ANALYSES_FOOTPRINT_FOOTPRINT_H

#include "runtime/analyses/footprint/marks.h"
#include "runtime/events/analysis.h"

extern struct analysis footprint_analysis;

static inline struct marks *marks_of(const struct thread *thread) {
  return thread_state(thread, &footprint_analysis);
}

#endif
