/* How far a site's address moves in one iteration of each loop around it.
 *
 * A step runs from the site's first access in one iteration to its first in a later one of the same
 * entry. The usual step is found by a majority vote, which needs no table of the others. */
#ifndef RUNTIME_ANALYSES_PATTERNS_STRIDES_H
#define RUNTIME_ANALYSES_PATTERNS_STRIDES_H

#include <stdbool.h>
#include <stdint.h>

/* A loop's iterations are numbered from 1, through all its entries. Zero-initialise it. */
struct loop_position {
  uint64_t iteration, first_of_entry;
};

static inline void position_iterate(struct loop_position *loop) { loop->iteration++; }

/* For an exit too: the outer entry of a recursion must not step from an inner one's address. */
static inline void position_enter(struct loop_position *loop) {
  loop->first_of_entry = ++loop->iteration;
}

/* One site in one loop. Zero-initialise it, but for `loop`. */
struct stride {
  const struct loop_position *loop;
  uint64_t iteration, address; /* where the next step starts */
  int64_t bytes;               /* the leading candidate */
  uint64_t agreeing, opposing; /* steps since it took the lead */
  uint64_t earlier;            /* steps before that */
};

static inline uint64_t stride_steps(const struct stride *stride) {
  return stride->earlier + stride->agreeing + stride->opposing;
}

static inline bool stride_is_usual(const struct stride *stride) {
  return stride->agreeing > stride_steps(stride) / 2;
}

static inline void stride_vote(struct stride *stride, int64_t distance, uint64_t iterations) {
  if ((uint64_t)distance == (uint64_t)stride->bytes * iterations) {
    stride->agreeing++;
  } else if (stride->opposing < stride->agreeing) {
    stride->opposing++;
  } else {
    int64_t bytes = iterations == 1 ? distance : distance / (int64_t)iterations;
    bool is_whole = bytes * (int64_t)iterations == distance;
    stride->earlier += stride->agreeing + stride->opposing + !is_whole;
    stride->bytes = bytes;
    stride->agreeing = is_whole;
    stride->opposing = 0;
  }
}

/* Each iteration since its last has stepped by the leading candidate. */
static inline void stride_catch_up(struct stride *stride) {
  uint64_t steps = stride->loop->iteration - stride->iteration;
  stride->agreeing += steps;
  stride->iteration += steps;
  stride->address += steps * (uint64_t)stride->bytes;
}

/* `strides` are innermost first. */
static inline void strides_add(struct stride *strides, uint32_t count, uint64_t address) {
  for (struct stride *stride = strides; stride < strides + count; stride++) {
    uint64_t iterations = stride->loop->iteration - stride->iteration;
    if (!iterations)
      return;
    bool is_same_entry = stride->iteration >= stride->loop->first_of_entry;
    if (is_same_entry)
      stride_vote(stride, (int64_t)(address - stride->address), iterations);
    stride->iteration += iterations;
    stride->address = address;
    if (is_same_entry)
      return;
  }
}

#endif
