/* The summary's caches, with their hits and misses, and its costliest lines and objects. */
#include "report/summary.h"
#include "support/paths.h"

#include <inttypes.h>
#include <string.h>

enum { POSITION_COLUMNS = 24, FUNCTION_COLUMNS = 30, MOST_OBJECTS = 3, OBJECT_COLUMNS = 16 };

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

/* Each line's id is one of its places. */
static size_t rank_lines(const struct profile *profile, struct measure measure,
                         struct ranked top[LONGEST_LIST]) {
  struct map sums = {0};
  struct arena arena = {0};
  for (row_id id = 1; id <= profile_line_count(profile); id++) {
    const struct line_row *line = profile_line(profile, id);
    uint64_t weight = measure_of(measure, &line->self);
    if (!weight)
      continue;
    row_id place = own_place(profile, line->place, false);
    struct map_entry *entry = map_insert(&sums, source_line_key(profile_place(profile, place)));
    if (entry && !entry->pointer)
      entry->pointer = arena_allocate(&arena, sizeof(struct ranked));
    struct ranked *sum = entry ? entry->pointer : NULL;
    if (sum)
      *sum = (struct ranked){sum->weight + weight, place};
  }
  size_t count = 0;
  for (struct map_entry *entry = NULL; (entry = map_next(&sums, entry));)
    if (entry->pointer)
      count = keep_heaviest(top, count, LONGEST_LIST, *(struct ranked *)entry->pointer);
  map_release(&sums);
  arena_release(&arena);
  return count;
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
  struct ranked top[LONGEST_LIST];
  size_t count = rank_lines(summary->profile, measure, top);
  if (count)
    text_format(summary->out, "%14s %6s  where\n", measure.name, "share");
  for (size_t index = 0; index < count; index++)
    write_line(summary, top[index], measure_of(measure, &summary->totals));
}

/* The objects of one name, such as the blocks that a container allocates, count together. */
static size_t rank_names(const struct profile *profile, struct measure measure, uint64_t least,
                         struct ranked top[MOST_OBJECTS]) {
  struct map sums = {0};
  for (row_id id = 1; id <= profile_object_count(profile); id++) {
    const struct object_row *object = profile_object(profile, id);
    struct map_entry *sum = map_insert(&sums, (struct map_key){1, object->name});
    if (sum)
      sum->number += measure_of(measure, &object->costs);
  }
  size_t count = 0;
  for (struct map_entry *sum = NULL; (sum = map_next(&sums, sum));)
    if (sum->number > least)
      count =
          keep_heaviest(top, count, MOST_OBJECTS, (struct ranked){sum->number, sum->key.second});
  map_release(&sums);
  return count;
}

void summarize_objects(struct summary *summary) {
  struct measure measure = usual_measure(summary->profile);
  uint64_t total = measure_of(measure, &summary->totals);
  struct ranked top[MOST_OBJECTS];
  size_t count = rank_names(summary->profile, measure, total / 100, top);
  for (size_t index = 0; index < count; index++) {
    struct figure share = figure_percent(top[index].weight, total, 0);
    if (index)
      text_format(&summary->words, ", %s in ", share.text);
    else
      text_format(&summary->words, "%s of %s in ", share.text, measure.name);
    layout_name(&summary->words, profile_string(summary->profile, top[index].id), OBJECT_COLUMNS);
  }
  summary_paragraph(summary, "Data");
}
