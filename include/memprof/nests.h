/* The part of the contract that describes loop nests as they were before vectorising and unrolling.
 *
 * A nest is a tree of parts. Its bounds and addresses are terms over the counters of its loops and
 * over inputs: values that the program computes before the nest, and now and then hands to a hook.
 */
#ifndef MEMPROF_NESTS_H
#define MEMPROF_NESTS_H

#include <stdint.h>

enum { MPROF_DEEPEST_NEST = 6, MPROF_MOST_NEST_PARTS = 256, MPROF_MOST_NEST_INPUTS = 64 };

/* Values are signed and 64 bits wide. */
enum mprof_term_kind {
  MPROF_TERM_CONSTANT,  /* the low half, and the high */
  MPROF_TERM_INPUT,     /* which one */
  MPROF_TERM_ITERATION, /* from 0, of the enclosing loop at this depth */
  MPROF_TERM_LOAD,      /* a term for the address, and a size */
  /* The rest combine two earlier terms. */
  MPROF_TERM_ADD,
  MPROF_TERM_MULTIPLY,
  MPROF_TERM_DIVIDE,
  MPROF_TERM_AND,
  MPROF_TERM_MIN,
  MPROF_TERM_MAX,
};

struct mprof_term {
  uint32_t kind, first, second;
};

/* Profiles hold these numbers, and those of the flags. */
enum mprof_part_kind {
  MPROF_PART_LOOP,
  MPROF_PART_LOAD,
  MPROF_PART_STORE,
  MPROF_PART_SCALAR, /* a variable in a register, which its loop carries between iterations */
};

enum mprof_part_flag {
  MPROF_PART_IRREGULAR = 1 << 0, /* its bounds or its address are not linear in the counters */
  /* Of a loop. */
  MPROF_PART_OPAQUE = 1 << 1,      /* it makes calls or atomic accesses, or can be left early */
  MPROF_PART_INITIALISES = 1 << 2, /* a store before an inner loop has become a register's value */
  MPROF_PART_THREADED = 1 << 7,    /* OpenMP shares it out */
  /* Of a scalar. */
  MPROF_PART_REDUCES = 1 << 3, /* it only accumulates, so the order of the updates is free, */
  MPROF_PART_ROUNDS = 1 << 4,  /* but for the rounding of floating point */
  MPROF_PART_FRESH = 1 << 5,   /* it does not go on from one entry of its loop to the next */
  /* Only the runtime sets this. */
  MPROF_PART_FRAYED = 1 << 6, /* it is linear, but not in the first or the last iterations */
};

/* In the order of the program, with a loop's scalars first in it. A nest begins with its outermost
 * loop, which has no parent.
 *
 * A loop's counter goes up by one from `start`. It is the source's own, or its negative, if that
 * steps by one, and otherwise starts at 0. */
struct mprof_part {
  uint32_t kind, flags;
  uint32_t parent; /* its loop, or MPROF_NONE */
  uint32_t place;
  uint32_t name;   /* an mprof_string: of the counter or the scalar */
  uint32_t start;  /* a term: the counter's first value, or the address */
  uint32_t extent; /* a term: the trips, or the size */
  /* The cycles from a load to the last store that needs it, or from a scalar to its next value. */
  uint32_t latency;
};

#endif
