/* The lines of one thread's trace. */
#ifndef RUNTIME_ANALYSES_TRACE_LINES_H
#define RUNTIME_ANALYSES_TRACE_LINES_H

#include "runtime/listing/listing.h"

struct trace {
  struct listing listing;
  uint64_t lines_per_part, lines_in_part;
};

struct trace_line {
  uint32_t node; /* 0 to leave it out */
  bool is_store;
  uint32_t size, site;
  uint64_t address;
};

void trace_add_line(struct trace *trace, struct trace_line line);

#endif
