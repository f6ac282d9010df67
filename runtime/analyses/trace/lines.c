#include "runtime/analyses/trace/lines.h"

/* Writes a number and what follows it so that they end at `end`, and returns their start. printf
 * would take most of the run's time. */
static inline char *prepend(char *end, uint64_t number, unsigned base, char separator) {
  *--end = separator;
  do
    *--end = "0123456789abcdef"[number % base];
  while (number /= base);
  return end;
}

void trace_add_line(struct trace *trace, struct trace_line line) {
  if (trace->lines_in_part++ == trace->lines_per_part) {
    listing_flush(&trace->listing);
    trace->listing.part++;
    trace->lines_in_part = 1;
  }
  char buffer[sizeof "ffffffff W4294967295@ffffffff ffffffffffffffff\n"];
  char *end = buffer + sizeof buffer, *start = prepend(end, line.address, 16, '\n');
  start = prepend(start, line.site, 16, ' ');
  start = prepend(start, line.size, 10, '@');
  *--start = line.is_store ? 'W' : 'R';
  if (line.node)
    start = prepend(start, line.node, 16, ' ');
  text_append(&trace->listing.lines, start, end - start);
}
