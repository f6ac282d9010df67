/* Compresses a stream of numbers as they arrive, without loss and in constant memory.
 *
 * A run is what a nest of loops would produce: values that step by a constant, then copies of that
 * stretch whose starts step by a constant, and so on. Any two values make a stretch, so a pair
 * counts as one only if the next pair has the same step. Other values come out singly. */
#ifndef SUPPORT_RUNS_H
#define SUPPORT_RUNS_H

#include "support/text.h"

enum { RUN_DEPTH = 4 };

struct run {
  uint64_t first;
  unsigned depth; /* 0 for a single value */
  struct repetition {
    uint64_t step; /* modulo 2^64 */
    uint64_t count;
  } of[RUN_DEPTH]; /* innermost first */
};

uint64_t run_length(const struct run *run);
/* Appends the repetitions, as in " 100 by +8, 5 times". */
void run_print_shape(const struct run *run, struct text *text);

/* The latest stretch: all that most values touch. Zero-initialise it. */
struct stretch {
  uint64_t last, step, count;
};

/* What came before that stretch and may still grow. Zero-initialise it. */
struct open_runs {
  bool is_holding; /* `held` came just before the stretch, and may pair with its first value */
  uint64_t held;
  struct run nests[RUN_DEPTH - 1]; /* of depth 2, 3, ..., or 0 if empty; the deeper, the older */
};

/* Receives the finished runs, in order. */
struct run_sink {
  void (*take)(void *context, const struct run *run);
  void *context;
};

/* False if the value must be given to runs_break instead. */
static inline bool stretch_extend(struct stretch *stretch, uint64_t value) {
  uint64_t step = value - stretch->last;
  if (step != stretch->step) {
    if (stretch->count > 1)
      return false;
    stretch->step = step;
  }
  stretch->last = value;
  stretch->count++;
  return true;
}

void runs_break(struct stretch *stretch, struct open_runs *open, uint64_t value,
                struct run_sink sink);
/* Hands over all that is left, and leaves both empty. */
void runs_finish(struct stretch *stretch, struct open_runs *open, struct run_sink sink);

#endif
