#include "runtime/analyses/causes/lines.h"

#include "runtime/data/site_objects.h"

#include <string.h>

void lines_start(struct lines *lines, const struct geometry *geometry) {
  ideal_start(&lines->ideal, geometry->size / geometry->line, geometry->write_allocate);
  lines->shift = (unsigned)__builtin_ctz(geometry->line);
  lines->unit_shift = unit_shift_for(lines->shift);
}

void lines_release(struct lines *lines) {
  shadow_release(&lines->shadow);
  memset(lines, 0, sizeof *lines);
}

void lines_visit_held(struct lines *lines, line_visitor *visit, void *context) {
  struct line *leaf;
  for (uint64_t at = 0, count;
       (leaf = shadow_next(&lines->shadow, &at, UINT64_MAX, &count, sizeof *leaf)); at += count)
    for (uint64_t index = 0; index < count; index++)
      if (line_is_held(&leaf[index]))
        visit(&leaf[index], at + index, context);
}
