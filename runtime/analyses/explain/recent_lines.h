/* An ideal first-level cache that forgets a line when it drops it, and so stays small and quick. */
#ifndef RUNTIME_ANALYSES_EXPLAIN_RECENT_LINES_H
#define RUNTIME_ANALYSES_EXPLAIN_RECENT_LINES_H

#include <stdbool.h>
#include <stdint.h>

/* Entries are numbered from 1. Entry 0 closes the ring of those in use, and ends each chain. */
struct recent_lines {
  struct recent_line {
    uint64_t number;
    uint32_t newer, older, next_in_chain;
  } * entries;
  uint32_t *chains;
  uint32_t room, count, chain_mask;
};

/* False without memory. */
bool recent_lines_start(struct recent_lines *recent, uint32_t room);
void recent_lines_release(struct recent_lines *recent);
void recent_lines_clear(struct recent_lines *recent);

/* Makes a line the newest. Returns whether it was there. */
bool recent_lines_access(struct recent_lines *recent, uint64_t number);

#endif
