/* One cache level and the classes of its misses, by brute force. */
#ifndef TESTS_UNIT_CAUSES_REFERENCE_H
#define TESTS_UNIT_CAUSES_REFERENCE_H

#include "runtime/events/event.h"
#include "settings/geometry.h"

enum { SITES = 4, ADDRESSES = 2048, LONGEST_REFERENCE_LINE = 64, NOBODY = SITES };
enum { REFERENCE_LINES = ADDRESSES / SHORTEST_LINE };

struct reference {
  struct geometry geometry;
  uint64_t now;
  struct reference_line {
    /* The time of its last use, or 0 if it is absent, in the real and in the ideal cache. */
    uint64_t in_real, in_ideal;
    bool was_ever_held, is_used[LONGEST_REFERENCE_LINE];
    unsigned fetcher, evictor;
  } lines[REFERENCE_LINES];
  struct expected {
    uint64_t cold, capacity, conflict, bytes_fetched, bytes_used;
    uint64_t evicted_by[SITES + 1];
  } sites[SITES];
};

struct request {
  unsigned site, address, size;
  bool is_store;
};

/* Whether it missed. Appends to `fills`, with `level` and `event` left 0. */
bool reference_access(struct reference *level, struct request request, struct fill **fills);

#endif
