/* Work of a known size, and a check that fails loudly. */
#ifndef TESTS_WORK_H
#define TESTS_WORK_H

#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline, disable_tail_calls))

static volatile long cells[64];

/* Makes `count` reads and no write. */
static NOINLINE __attribute__((unused)) void work(int count) {
  for (int index = 0; index < count; index++)
    (void)cells[index % 64];
}

#define REQUIRE(condition)                                                                         \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      printf("failed at line %d: %s\n", __LINE__, #condition);                                     \
      fflush(stdout);                                                                              \
      _Exit(99);                                                                                   \
    }                                                                                              \
  } while (0)

#endif
