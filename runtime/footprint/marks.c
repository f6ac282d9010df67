#include "runtime/footprint/marks.h"

struct mprof_bounds marks_stretch(const struct marks *marks, struct chunk_group *group,
                                  enum mark mark, uint64_t address) {
  uint64_t size = (uint64_t)CHUNKS_IN_GROUP << marks->chunk_shift, start = address & -size;
  uint64_t below = group->full[mark].below, above = group->full[mark].above;
  const struct chunk_group *next = marks_find(marks, start - (below + 1) * size);
  if (is_full(next, mark) && start > (below + 1) * size)
    below = min_u64(below + 1 + next->full[mark].below, UINT32_MAX);
  next = marks_find(marks, start + (above + 1) * size);
  if (is_full(next, mark))
    above = min_u64(above + 1 + next->full[mark].above, UINT32_MAX);
  group->full[mark].below = (uint32_t)below;
  group->full[mark].above = (uint32_t)above;
  return (struct mprof_bounds){start - below * size, start + (above + 1) * size};
}

static bool covers(struct mprof_bounds bounds, uint64_t address, uint64_t size) {
  return address >= bounds.low && address + size <= bounds.high;
}

static bool is_known_marked(struct marks *marks, enum mark mark, uint64_t address, uint64_t size) {
  for (unsigned index = 0; index < RECENT_STRETCHES; index++)
    if (covers(marks->recent[mark][index], address, size))
      return true;
  struct chunk_group *group = marks_find(marks, address);
  if (!is_full(group, mark))
    return false;
  struct mprof_bounds *stretch = &marks->recent[mark][marks->next_recent++ % RECENT_STRETCHES];
  *stretch = marks_stretch(marks, group, mark, address);
  return covers(*stretch, address, size);
}

void marks_add_stream(struct marks *marks, enum mark mark, struct mprof_stream stream,
                      uint64_t size, uint64_t count) {
  uint64_t step = stream.stride < 0 ? -(uint64_t)stream.stride : (uint64_t)stream.stride;
  uint64_t lowest = stream.address - (stream.stride < 0 ? (count - 1) * step : 0);
  uint64_t extent = (count - 1) * step + size, chunk = UINT64_C(1) << marks->chunk_shift;
  if (is_known_marked(marks, mark, lowest, extent))
    return;
  /* A gap of less than a chunk cannot hold one. */
  if (step < size + chunk)
    marks_add(marks, mark, lowest, extent);
  else
    for (uint64_t index = 0; index < count; index++)
      marks_add(marks, mark, lowest + index * step, size);
}
