/* The summary's caches, with their hits and misses. */
#include "report/summary.h"

#include <inttypes.h>
#include <string.h>

static void describe_cache(struct summary *summary, const struct cache_row *cache, bool with_line) {
  const char *policy = profile_string(summary->profile, cache->policy);
  text_format(&summary->words, "%s %s %" PRIu64 "-way",
              profile_string(summary->profile, cache->level), figure_size(cache->size).text,
              cache->ways);
  if (with_line)
    text_format(&summary->words, " %" PRIu64 " B lines", cache->line);
  if (strcmp(policy, "lru") != 0)
    text_format(&summary->words, " %s", policy);
  if (!cache->write_allocate && strcmp(profile_string(summary->profile, cache->level), "I1") != 0)
    text_add(&summary->words, " no-write-allocate");
}

/* In the order of the levels, and once for neighbours that share one. */
static void describe_origins(struct summary *summary) {
  const struct profile *profile = summary->profile;
  const char *separator = "; from ";
  string_id last = 0;
  for (row_id id = 1; id <= profile_cache_count(profile); id++) {
    string_id origin = profile_cache(profile, id)->origin;
    if (!origin || origin == last)
      continue;
    text_format(&summary->words, "%s%s", separator, profile_string(profile, origin));
    separator = ", ";
    last = origin;
  }
}

static void describe_caches(struct summary *summary) {
  const struct profile *profile = summary->profile;
  row_id count = profile_cache_count(profile);
  bool lines_differ = false;
  for (row_id id = 2; id <= count; id++)
    lines_differ |= profile_cache(profile, id)->line != profile_cache(profile, 1)->line;
  for (row_id id = 1; id <= count; id++) {
    text_add(&summary->words, id > 1 ? ", " : "");
    describe_cache(summary, profile_cache(profile, id), lines_differ);
  }
  if (!lines_differ)
    text_format(&summary->words, "; %" PRIu64 " B lines", profile_cache(profile, 1)->line);
  if (strcmp(profile_get_fact(profile, "prefetch"), "stream") == 0)
    text_add(&summary->words, "; stream prefetcher");
  describe_origins(summary);
  summary_paragraph(summary, "Caches");
}

static void write_outcomes(struct text *out, uint64_t accesses, uint64_t misses) {
  text_format(out, " %14s %13s %7s", figure_short_count(accesses - min_u64(misses, accesses)).text,
              figure_short_count(misses).text, figure_percent(misses, accesses, 2).text);
}

void summarize_caches(struct summary *summary) {
  const struct profile *profile = summary->profile;
  struct text *out = summary->out;
  if (!profile_cache_count(profile))
    return;
  describe_caches(summary);
  text_format(out, "\n%19s %13s %7s %14s %13s %7s\n", "load hits", "misses", "rate", "store hits",
              "misses", "rate");
  for (int level = 0; level < DATA_LEVELS; level++) {
    if (!profile_measures(profile, data_levels[level].load_misses))
      continue;
    struct traffic traffic = traffic_at(profile, &summary->totals, level);
    text_format(out, "  %s", data_levels[level].name);
    write_outcomes(out, traffic.loads, traffic.load_misses);
    write_outcomes(out, traffic.stores, traffic.store_misses);
    text_add(out, "\n");
  }
  if (profile_measures(profile, COST_I1MR)) {
    text_add(out, "  I1");
    write_outcomes(out, summary->totals.of[COST_IR], summary->totals.of[COST_I1MR]);
    text_add(out, "   (instructions)\n");
  }
}
