/* What hooks record for later, so that analyses run in batches and not once for each access. */
#ifndef RUNTIME_CORE_QUEUE_H
#define RUNTIME_CORE_QUEUE_H

#include <stdint.h>

/* An access as its hook received it, or another record in the same four words. */
struct record {
  void *subject;
  uint64_t word, clock, address;
};

/* Only its thread appends. Whoever holds the thread's lock may take records. */
struct queue {
  struct record *volatile next;
  struct record *end, *taken, *records;
};

#endif
