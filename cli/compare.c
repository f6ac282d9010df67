#include "cli/compare.h"

#include "cli/output.h"

#include <string.h>

static bool same_text(const struct profile *a, string_id in_a, const struct profile *b,
                      string_id in_b) {
  return strcmp(profile_string(a, in_a), profile_string(b, in_b)) == 0;
}

static bool same_caches(const struct profile *a, const struct profile *b) {
  bool same = profile_cache_count(a) == profile_cache_count(b);
  for (row_id id = 1; same && id <= profile_cache_count(a); id++) {
    const struct cache_row *left = profile_cache(a, id), *right = profile_cache(b, id);
    same = same_text(a, left->level, b, right->level) && left->size == right->size &&
           left->ways == right->ways && left->line == right->line &&
           same_text(a, left->policy, b, right->policy) &&
           left->write_allocate == right->write_allocate;
  }
  return same;
}

const char *differing_setting(const struct profile *a, const struct profile *b) {
  static const struct {
    const char *fact, *what;
  } settings[] = {{"view", "views"},
                  {"prefetch", "prefetchers"},
                  {"spills", "MEMPROF_SPILLS"},
                  {"tlb", "TLBs"},
                  {"working_set_unit", "working-set units"}};
  for (size_t index = 0; index < COUNT_OF(settings); index++) {
    const char *left = profile_get_fact(a, settings[index].fact);
    const char *right = profile_get_fact(b, settings[index].fact);
    if (*left && *right && strcmp(left, right) != 0)
      return settings[index].what;
  }
  if (profile_cache_count(a) && profile_cache_count(b) && !same_caches(a, b))
    return "caches";
  if (profile_footprint_count(a) && profile_footprint_count(b) &&
      profile_footprint(a, 1)->chunk_size != profile_footprint(b, 1)->chunk_size)
    return "chunk sizes";
  return a->older_version == b->older_version ? NULL : "format versions";
}

void require_same_version(const struct profile *a, const char *a_path, const struct profile *b,
                          const char *b_path) {
  if (a->older_version != b->older_version)
    fail("%s does not mix with %s: it is in format version 1, whose counts leave out spills, "
         "calls, returns and the C++ library; make it again with this memprof",
         a->older_version ? a_path : b_path, a->older_version ? b_path : a_path);
}
