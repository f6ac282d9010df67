/* Decides whether linear inequalities can hold in whole numbers, by Fourier and Motzkin's
 * elimination, with the rounding of Pugh's Omega test. It may find a solution where there is none,
 * but never misses one. */
#ifndef REPORT_NESTS_INEQUALITIES_H
#define REPORT_NESTS_INEQUALITIES_H

#include <stdbool.h>
#include <stdint.h>

enum { UNKNOWNS = 12, MOST_INEQUALITIES = 160 };

/* The constant and the products add up to 0 or more. */
struct inequality {
  int64_t factors[UNKNOWNS], constant;
};

/* Empty when its first three members are zero. */
struct system {
  int count;
  bool is_contradictory, is_too_hard;
  struct inequality rows[MOST_INEQUALITIES];
};

void system_add(struct system *system, struct inequality row);

enum solvability { UNSOLVABLE, SOLVABLE, UNDECIDED };

/* Uses the system up. */
enum solvability system_solve(struct system *system);

static inline uint64_t common_divisor(uint64_t a, uint64_t b) {
  return b ? common_divisor(b, a % b) : a;
}

#endif
