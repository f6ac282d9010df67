/* The summary's caches, with their hits and misses, and its costliest lines. */
#include "report/summary.h"

#include <inttypes.h>
#include <string.h>

enum { POSITION_COLUMNS = 24, FUNCTION_COLUMNS = 30 };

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

/* What neighbouring levels have in common is said once, behind the last of them. */
static void describe_caches(struct summary *summary) {
  const struct profile *profile = summary->profile;
  row_id count = profile_cache_count(profile);
  bool lines_differ = false;
  for (row_id id = 2; id <= count; id++)
    lines_differ |= profile_cache(profile, id)->line != profile_cache(profile, 1)->line;
  for (row_id id = 1; id <= count; id++) {
    const struct cache_row *cache = profile_cache(profile, id);
    text_add(&summary->words, id > 1 ? ", " : "");
    describe_cache(summary, cache, lines_differ);
    if (cache->origin && (id == count || profile_cache(profile, id + 1)->origin != cache->origin))
      text_format(&summary->words, " (%s)", profile_string(profile, cache->origin));
  }
  if (!lines_differ)
    text_format(&summary->words, "; %" PRIu64 " B lines", profile_cache(profile, 1)->line);
  if (strcmp(profile_get_fact(profile, "prefetch"), "stream") == 0)
    text_add(&summary->words, "; stream prefetcher");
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

/* Fills `lines` with a struct ranked for each source line, whose id is one of its places. */
static bool add_up_lines(const struct profile *profile, struct measure measure,
                         struct vector *lines) {
  struct map seen = {0};
  bool complete = true;
  for (row_id id = 1; complete && id <= profile_line_count(profile); id++) {
    const struct line_row *line = profile_line(profile, id);
    uint64_t weight = measure_of(measure, &line->self);
    if (!weight)
      continue;
    struct map_entry *entry =
        map_insert(&seen, source_line_key(profile_place(profile, line->place)));
    if (entry && !entry->number && vector_extend(lines, sizeof(struct ranked), 1))
      entry->number = lines->count;
    complete = entry && entry->number;
    if (complete) {
      struct ranked *sum = (struct ranked *)lines->items + (entry->number - 1);
      *sum = (struct ranked){sum->weight + weight, line->place};
    }
  }
  map_release(&seen);
  return complete;
}

static void write_line(struct summary *summary, struct ranked line, uint64_t total) {
  const struct profile *profile = summary->profile;
  struct text *out = summary->out;
  text_format(out, "%14s %6s  ", figure_short_count(line.weight).text,
              figure_percent(line.weight, total, 1).text);
  size_t room = POSITION_COLUMNS + 2 + FUNCTION_COLUMNS;
  const struct place_row *place = profile_place(profile, line.id);
  if (place->line) {
    text_format(&summary->words, ":%" PRIu64, place->line);
    size_t used = text_size(&summary->words);
    used +=
        layout_fit(out, base_name(profile_string(profile, place->file)), POSITION_COLUMNS - used);
    text_add(out, text_string(&summary->words));
    layout_spaces(out, POSITION_COLUMNS + 2 - used);
    text_clear(&summary->words);
    room = FUNCTION_COLUMNS;
  }
  layout_name(out, place_function(profile, line.id), room);
  text_add(out, "\n");
}

void summarize_lines(struct summary *summary) {
  struct measure measure = usual_measure(summary->profile);
  struct vector lines = {0};
  struct ranked top[LONGEST_LIST];
  size_t count = 0;
  if (summary->list_length && add_up_lines(summary->profile, measure, &lines))
    for (size_t index = 0; index < lines.count; index++)
      count =
          keep_heaviest(top, count, summary->list_length, ((struct ranked *)lines.items)[index]);
  vector_release(&lines);
  if (count)
    text_format(summary->out, "\n%14s %6s  where\n", measure.name, "share");
  for (size_t index = 0; index < count; index++)
    write_line(summary, top[index], measure_of(measure, &summary->totals));
}
