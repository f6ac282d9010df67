/* Lean code. */
#include "runtime/cache/data.h"

ALWAYS_INLINE bool access_lines(struct data_cache cache, struct access access, bool is_tied,
                                struct misses *charged) {
  const struct shape *shape = &cache.caches->data.shape;
  uint32_t shift = data_shift(cache);
  uint64_t first = access.address >> shift, last = (access.address + access.size - 1) >> shift;
  is_tied |= last - first >= shape->sets;
  bool all_hit = true;
  uint64_t undirtied = 0;
  for (uint64_t line = first; line <= last; line++) {
    uint64_t address = max_u64(access.address, line << shift);
    bool hit = data_touch(cache, (struct line_touch){address, access.clock, access.is_store, is_tied}, charged);
    if (!hit && access.is_store && !shape->write_allocate)
      undirtied |= bytes_in_line(access.address, access.size, line, shift);
    all_hit &= hit;
  }
  if (!all_hit)
    data_pass_on(cache.caches, access, undirtied, charged);
  return all_hit;
}

bool data_access_anyhow(struct caches *caches, struct access access, bool is_tied,
                        struct misses *charged) {
  if (caches->is_usual)
    return access_lines((struct data_cache){caches, true}, access, is_tied, charged);
  if (caches->data.sets)
    return access_lines((struct data_cache){caches, false}, access, is_tied, charged);
  data_pass_on(caches, access, access.is_store ? UINT64_MAX : 0, charged);
  return false;
}

void data_disown(struct caches *caches, struct mprof_window *window) {
  if (window->reserved[WINDOW_OWNER])
    data_displace((struct data_cache){caches, false}, window);
}
