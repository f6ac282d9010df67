/* The summary's costliest lines, each with its data and the cause of its misses, and its objects.
 */
#include "report/cost_model.h"
#include "report/summary.h"
#include "support/paths.h"

#include <inttypes.h>

enum { FIGURE_COLUMNS = 23, POSITION_COLUMNS = 24, FUNCTION_COLUMNS = 30, OBJECT_COLUMNS = 24 };
enum { MOST_OBJECTS = 3, HOT_PERCENT = 5 };

static struct map_key line_of(const struct profile *profile, row_id place) {
  return source_line_key(profile_place(profile, own_place(profile, place, false)));
}

static bool is_same_line(const struct profile *profile, row_id a, row_id b) {
  struct map_key first = line_of(profile, a), second = line_of(profile, b);
  return first.first == second.first && first.second == second.second;
}

/* Adds to the weight of a key, whose id is the one given last. */
static void add_weight(struct map *sums, struct arena *arena, struct map_key key,
                       struct ranked more) {
  struct map_entry *entry = more.weight ? map_insert(sums, key) : NULL;
  if (entry && !entry->pointer)
    entry->pointer = arena_allocate(arena, sizeof(struct ranked));
  struct ranked *sum = entry ? entry->pointer : NULL;
  if (sum)
    *sum = (struct ranked){sum->weight + more.weight, more.id};
}

static size_t take_heaviest(struct map *sums, struct arena *arena, struct ranked *top,
                            size_t limit) {
  size_t count = 0;
  for (struct map_entry *entry = NULL; (entry = map_next(sums, entry));)
    if (entry->pointer)
      count = keep_heaviest(top, count, limit, *(struct ranked *)entry->pointer);
  map_release(sums);
  arena_release(arena);
  return count;
}

/* Each line's id is one of its places. */
static size_t rank_lines(const struct profile *profile, struct measure measure,
                         struct ranked top[LONGEST_LIST]) {
  struct map sums = {0};
  struct arena arena = {0};
  for (row_id id = 1; id <= profile_line_count(profile); id++) {
    const struct line_row *line = profile_line(profile, id);
    uint64_t weight = measure_of(measure, &line->self);
    if (weight)
      add_weight(&sums, &arena, line_of(profile, line->place),
                 (struct ranked){weight, own_place(profile, line->place, false)});
  }
  return take_heaviest(&sums, &arena, top, LONGEST_LIST);
}

/* The innermost loop in which a line misses most, or 0. */
static row_id loop_around(const struct profile *profile, struct measure measure, row_id place) {
  struct ranked busiest = {0};
  for (row_id id = 1; id <= profile_site_object_count(profile); id++) {
    const struct site_object_row *row = profile_site_object(profile, id);
    if (measure_of(measure, &row->costs) > busiest.weight &&
        is_same_line(profile, row->place, place))
      busiest = (struct ranked){measure_of(measure, &row->costs), row->loop};
  }
  return busiest.id;
}

/* A finding speaks for its whole loop. */
static bool has_finding(const struct profile *profile, struct measure measure, row_id place) {
  row_id loop = profile_finding_count(profile) ? loop_around(profile, measure, place) : 0;
  for (row_id id = 1; id <= profile_finding_count(profile); id++) {
    row_id found = profile_finding(profile, id)->place;
    if (is_same_line(profile, found, place) ||
        (loop && loop == loop_around(profile, measure, found)))
      return true;
  }
  return false;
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

/* `known_file` goes without saying. */
static void describe_object(struct text *out, const struct profile *profile, row_id id,
                            string_id known_file) {
  const struct object_row *object = profile_object(profile, id);
  layout_name(out, profile_string(profile, object->name), OBJECT_COLUMNS);
  if (object->line && object->file == known_file)
    text_format(out, " (line %" PRIu64 ")", object->line);
  else if (object->line)
    text_format(out, " (%s:%" PRIu64 ")", base_name(profile_string(profile, object->file)),
                object->line);
}

static void describe_data(struct summary *summary, struct measure measure, struct ranked line) {
  const struct profile *profile = summary->profile;
  struct map sums = {0};
  struct arena arena = {0};
  for (row_id id = 1; id <= profile_site_object_count(profile); id++) {
    const struct site_object_row *row = profile_site_object(profile, id);
    if (measure_of(measure, &row->costs) && is_same_line(profile, row->place, line.id))
      add_weight(&sums, &arena, (struct map_key){row->object, 0},
                 (struct ranked){measure_of(measure, &row->costs), row->object});
  }
  struct ranked most;
  if (!take_heaviest(&sums, &arena, &most, 1))
    return;
  if (most.weight < line.weight - line.weight / 10)
    text_format(&summary->words, "%s ", figure_percent(most.weight, line.weight, 0).text);
  describe_object(&summary->words, profile, most.id, profile_place(profile, line.id)->file);
}

/* The sum of a line's causes at the level whose misses cost it most. */
static struct cause_row costliest_causes(const struct profile *profile, row_id place) {
  int depths = data_depth_count(profile), depth = 0;
  struct cause_row costliest = {0};
  uint64_t most = 0;
  for (int level = 0; level < DATA_LEVELS; level++) {
    if (!profile_measures(profile, data_levels[level].load_misses))
      continue;
    struct cause_row sum = {.level = profile_find_string(profile, data_levels[level].name)};
    for (row_id id = 1; id <= profile_cause_count(profile); id++) {
      const struct cause_row *row = profile_cause(profile, id);
      if (row->level != sum.level || !is_same_line(profile, row->place, place))
        continue;
      sum.cold += row->cold;
      sum.capacity += row->capacity;
      sum.conflict += row->conflict;
      sum.bytes_fetched += row->bytes_fetched;
      sum.bytes_used += row->bytes_used;
    }
    uint64_t cycles = (sum.cold + sum.capacity + sum.conflict) * miss_cycles(depth++, depths);
    costliest = cycles > most ? sum : costliest;
    most = max_u64(most, cycles);
  }
  return costliest;
}

static void describe_cause(struct text *out, const struct profile *profile, row_id place) {
  struct cause_row sum = costliest_causes(profile, place);
  if (!sum.level)
    return;
  const char *cause = sum.conflict > sum.capacity ? "conflict" : "capacity";
  text_format(out, "; %s misses in %s",
              sum.cold > max_u64(sum.capacity, sum.conflict) ? "cold" : cause,
              profile_string(profile, sum.level));
  uint64_t line =
      profile_cache(profile, profile_find_cache(profile, (struct cache_row){.level = sum.level}))
          ->line;
  if (sum.bytes_fetched)
    text_format(out, "; uses %" PRIu64 " of %" PRIu64 " B",
                scale_u64(line, sum.bytes_used, sum.bytes_fetched), line);
}

/* The caller releases the text, which is empty if nothing is known. */
static struct text explain_line(struct summary *summary, struct measure measure,
                                struct ranked line) {
  const struct profile *profile = summary->profile;
  struct text explanation = {0}, cause = {0};
  describe_data(summary, measure, line);
  if (!text_size(&summary->words))
    return explanation;
  describe_cause(&cause, profile, line.id);
  if (profile_estimates(profile, "objects") || profile_estimates(profile, "causes"))
    text_add(&explanation, "~ ");
  /* If it is too long, the data gives way to the cause. */
  layout_fit(&explanation, text_string(&summary->words),
             SCREEN_COLUMNS - 2 - text_size(&explanation) - text_size(&cause));
  text_add(&explanation, text_string(&cause));
  text_release(&cause);
  text_clear(&summary->words);
  return explanation;
}

/* Beside findings, a line needs a good share of the misses, and enough that they could matter. */
static bool is_worth_listing(const struct summary *summary, struct measure measure,
                             struct ranked line) {
  return !profile_finding_count(summary->profile) ||
         (line.weight >= scale_u64(measure_of(measure, &summary->totals), HOT_PERCENT, 100) &&
          line.weight * miss_cycles(0, 1) >= summary->cycles.total / 100 &&
          !has_finding(summary->profile, measure, line.id));
}

void summarize_lines(struct summary *summary, struct line_list *list) {
  struct measure measure = usual_measure(summary->profile);
  struct ranked top[LONGEST_LIST];
  struct text explanations[LONGEST_LIST];
  size_t ranked = rank_lines(summary->profile, measure, top), count = 0, widest = 0;
  for (size_t index = 0; index < ranked; index++) {
    if (!is_worth_listing(summary, measure, top[index]))
      continue;
    top[count] = top[index];
    explanations[count] = explain_line(summary, measure, top[index]);
    widest = max_u64(widest, columns_of(text_string(&explanations[count++])));
  }
  *list = (struct line_list){.count = count};
  if (count)
    text_format(summary->out, "%14s %6s  where\n", measure.name, "share");
  for (size_t index = 0; index < count; index++) {
    write_line(summary, top[index], measure_of(measure, &summary->totals));
    if (text_size(&explanations[index])) {
      /* They move left together, as far as they must to fit. */
      layout_spaces(summary->out, min_u64(FIGURE_COLUMNS, SCREEN_COLUMNS - widest));
      text_format(summary->out, "%s\n", text_string(&explanations[index]));
    }
    text_release(&explanations[index]);
    list->ends[index + 1] = text_size(summary->out);
  }
}

void summarize_objects(struct summary *summary) {
  const struct profile *profile = summary->profile;
  struct measure measure = usual_measure(profile);
  uint64_t total = measure_of(measure, &summary->totals);
  struct ranked top[MOST_OBJECTS];
  size_t count = 0;
  for (row_id id = 1; id <= profile_object_count(profile); id++) {
    uint64_t weight = measure_of(measure, &profile_object(profile, id)->costs);
    if (weight > total / 100)
      count = keep_heaviest(top, count, MOST_OBJECTS, (struct ranked){weight, id});
  }
  for (size_t index = 0; index < count; index++) {
    struct figure share = figure_percent(top[index].weight, total, 0);
    share = profile_estimates(profile, "objects") ? figure_estimate(share) : share;
    if (index)
      text_format(&summary->words, ", %s in ", share.text);
    else
      text_format(&summary->words, "%s of %s in ", share.text, measure.name);
    describe_object(&summary->words, profile, top[index].id, 0);
  }
  summary_paragraph(summary, "Data");
}
