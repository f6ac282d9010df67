#include "runtime/footprint/marks.h"

static bool are_all_marked(const struct marks *marks, enum mark mark, uint64_t address, uint64_t size) {
  uint64_t first = address >> marks->chunk_shift, last = (address + size - 1) >> marks->chunk_shift;
  for (uint64_t stop; first <= last; first = stop + 1) {
    stop = min_u64(last, first | (CHUNKS_IN_GROUP - 1));
    const struct chunk_group *group = shadow_find(&marks->groups, first / CHUNKS_IN_GROUP, sizeof *group);
    if (!group || bits_between(first, stop) & ~group->bits[mark])
      return false;
  }
  return true;
}

void marks_add_stream(struct marks *marks, enum mark mark, struct mprof_stream stream, uint64_t size,
                      uint64_t count) {
  uint64_t step = stream.stride < 0 ? -(uint64_t)stream.stride : (uint64_t)stream.stride;
  uint64_t lowest = stream.address - (stream.stride < 0 ? (count - 1) * step : 0);
  uint64_t extent = (count - 1) * step + size, chunk = UINT64_C(1) << marks->chunk_shift;
  /* A gap of less than a chunk cannot hold one. */
  if (step < size + chunk)
    marks_add(marks, mark, lowest, extent);
  else if (step >= CHUNKS_IN_GROUP * chunk || !are_all_marked(marks, mark, lowest, extent))
    for (uint64_t index = 0; index < count; index++)
      marks_add(marks, mark, lowest + index * step, size);
}
