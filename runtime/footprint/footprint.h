/* The footprint analysis as the core's hooks see it. They mark code, and mark data too unless some
 * analysis wants every access. */
#ifndef RUNTIME_FOOTPRINT_FOOTPRINT_H
#define RUNTIME_FOOTPRINT_FOOTPRINT_H

#include "runtime/core/analysis.h"
#include "runtime/footprint/marks.h"

static inline struct marks *marks_of(const struct thread *thread) {
  return thread_state(thread, &footprint_analysis);
}

#endif
