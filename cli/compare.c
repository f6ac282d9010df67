#include "cli/compare.h"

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
  return NULL;
}
