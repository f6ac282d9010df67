/* The rows of library.def, for the pass and the runtime. Not for users: see memprof.h. */
#ifndef MEMPROF_LIBRARY_H
#define MEMPROF_LIBRARY_H

#include <stdbool.h>
#include <stdint.h>

enum library_trait {
  LIBRARY_ALLOCATES = 1 << 0,
  LIBRARY_FREES = 1 << 1,
  LIBRARY_SYSTEM = 1 << 2,   /* wraps a system call */
  LIBRARY_STATEFUL = 1 << 3, /* uses state that its model leaves out, such as a file's position */
  LIBRARY_LIMITS = 1 << 4,   /* may change how much memory the process can have */
  LIBRARY_EARLY = 1 << 5,    /* its model runs before the call instead */
  LIBRARY_TWICE = 1 << 6,    /* its model also runs before the call, to keep what that destroys */
};

enum library_row {
#define LIBRARY(name, signature, traits, model) LIBRARY_ROW_##name,
#include "memprof/library.def"
#undef LIBRARY
  LIBRARY_ROW_COUNT
};

/* 0 for MPROF_NONE. */
static inline unsigned library_traits(uint32_t row) {
  static const uint8_t traits_of_row[] = {
#define LIBRARY(name, signature, traits, model) traits,
#include "memprof/library.def"
#undef LIBRARY
  };
  return row < LIBRARY_ROW_COUNT ? traits_of_row[row] : 0;
}

/* A block must be seen to be freed before another thread can be given it. */
static inline bool library_runs_early(unsigned traits) {
  return traits == LIBRARY_FREES || traits & LIBRARY_EARLY;
}

#endif
