#include "runtime/analyses/footprint/marks.h"

struct bounds marks_stretch(const struct marks *marks, enum mark mark, uint64_t address) {
  struct chunk_group *group = marks_find(marks, address);
  if (!is_full(group, mark))
    return group ? marks_run(marks, group, mark, address) : (struct bounds){address, address};
  uint64_t size = group_size(marks);
  struct bounds own = {address & -size, (address & -size) + size};
  struct bounds known = marks_widen(marks, group, mark, own);
  const struct chunk_group *next = marks_find(marks, known.low - size);
  uint16_t *below = &group->full[mark].below, *above = &group->full[mark].above;
  if (known.low && is_full(next, mark))
    *below = (uint16_t)min_u64(UINT64_C(1) + *below + next->full[mark].below, UINT16_MAX);
  next = marks_find(marks, known.high);
  if (is_full(next, mark))
    *above = (uint16_t)min_u64(UINT64_C(1) + *above + next->full[mark].above, UINT16_MAX);
  return marks_widen(marks, group, mark, own);
}

static bool covers(struct bounds bounds, uint64_t address, uint64_t size) {
  return address >= bounds.low && address + size <= bounds.high;
}

static bool is_known_marked(struct marks *marks, enum mark mark, uint64_t address, uint64_t size) {
  for (unsigned index = 0; index < RECENT_STRETCHES; index++)
    if (covers(marks->recent[mark][index], address, size))
      return true;
  struct bounds stretch = marks_stretch(marks, mark, address);
  while (!covers(stretch, address, size)) {
    struct bounds next = marks_stretch(marks, mark, stretch.high);
    if (stretch.low > address || !covers(next, stretch.high, 1))
      return false;
    stretch.high = next.high;
  }
  marks->recent[mark][marks->next_recent++ % RECENT_STRETCHES] = stretch;
  return true;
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
