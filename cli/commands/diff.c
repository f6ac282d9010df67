/* memprof diff: what changed between two profiles, and whether that is too much. */
#include "cli/commands/commands.h"
#include "cli/compare.h"
#include "cli/folder.h"
#include "cli/match.h"
#include "cli/output.h"
#include "cli/tree.h"
#include "cli/views/views.h"
#include "profile/schema.h"
#include "report/cost_model.h"
#include "report/figures.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { BEFORE, AFTER, SIDES };
enum { TEXT_ROWS = 10 };
enum subject_id { BY_FUNCTION, BY_LOOP, BY_OBJECT, BY_REGION, BY_TOTAL };

/* All the nodes of one name make one region. */
static json_t *region_rows(const struct profile *profile) {
  struct region {
    uint64_t entries;
    struct costs costs;
  } *by_name = allocate(profile->strings.rows.count + 1, sizeof *by_name);
  struct tree tree = tree_build(profile);
  for (row_id id = 1; id <= profile_node_count(profile); id++) {
    const struct node_row *node = profile_node(profile, id);
    if (node->kind != NODE_REGION)
      continue;
    by_name[node->name].entries += node->entries;
    costs_add(&by_name[node->name].costs, &tree.of_node[id]);
  }
  json_t *rows = json_array();
  for (string_id name = 1; name <= profile->strings.rows.count; name++) {
    if (!by_name[name].entries)
      continue;
    json_t *row = json_pack("{sssi}", "file", "", "line", 0);
    set_string(row, "name", profile, name);
    set_count(row, "entries", by_name[name].entries);
    set_costs(row, profile, &by_name[name].costs, true);
    json_array_append_new(rows, row);
  }
  tree_release(&tree);
  free(by_name);
  return rows;
}

static const struct subject {
  const char *name, *row_name;
  json_t *(*rows)(const struct profile *profile);
  const char *prefix; /* of the events that are compared */
} subjects[] = {{"functions", "function", brief_function_rows, ""},
                {"loops", "loop", brief_loop_rows, INCLUSIVE},
                {"objects", "object", object_rows, ""},
                {"regions", "region", region_rows, INCLUSIVE},
                {"totals", "total", NULL, ""}};

struct comparison {
  struct profile profiles[SIDES];
  uint64_t totals[SIDES];
  struct measure measure;
  struct unseen_share unseen[SIDES];
  unsigned subjects; /* a bit for each */
  enum format format;
  bool is_markdown; /* which is a kind of text */
  uint64_t top;
  bool is_top_given, has_threshold;
  double threshold;
  size_t regressions;
};

static const struct flag *diff_flags(void) {
  static const struct flag flags[] = {
      {"by", 'b', "WHAT",
       "A comma list of total, function, loop, object and region. The default is function, loop "
       "and object. Regions are compared per entry."},
      {"event", 'e', "EVENTS",
       "What to compare, such as Ir or DLmr+DLmw. By default, the misses of the first data level, "
       "or transfers if those changed more."},
      {"threshold", 't', "PERCENT",
       "Exit with status 1 if the total, or any one function, loop or object, grew by more than "
       "this share of the earlier total, or a region by more than this share of itself."},
      {"format", 'f', "FORMAT", "text, markdown, json or csv."},
      {"top", 'n', "N", "Show the N largest changes of each kind, or with 0 all. Text shows 10."},
      {"output", 'o', "PATH", "Write to a file."},
      {0},
  };
  return flags;
}

static bool is_named(const struct comparison *comparison, enum subject_id subject) {
  return comparison->subjects >> subject & 1;
}

static unsigned parse_subjects(const char *text) {
  unsigned chosen = 0;
  struct slice list = slice_of(text);
  for (char *name; (name = next_name(&list, ',')); free(name)) {
    size_t index = 0;
    while (index < COUNT_OF(subjects) && !same_name(name, subjects[index].name) &&
           !same_name(name, subjects[index].row_name))
      index++;
    if (index == COUNT_OF(subjects))
      fail("--by has \"%s\", but must be total, function, loop, object or region", name);
    chosen |= 1U << index;
  }
  return chosen;
}

static uint64_t cost_of(const struct comparison *comparison, const json_t *row,
                        const char *prefix) {
  uint64_t sum = 0;
  for (uint64_t rest = comparison->measure.costs; rest; rest &= rest - 1)
    sum += get_count(row, cost_key(__builtin_ctzll(rest), *prefix));
  return sum;
}

static void set_regressed(struct comparison *comparison, json_t *row, bool regressed) {
  set_value(row, "regressed", json_boolean(regressed));
  comparison->regressions += regressed;
}

/* Whether growth of a subject fails the gate. With `--by region` the runs may differ in length, so
 * only what `--by` names does. Estimated objects, too, do only if they are named. */
static bool gates(const struct comparison *comparison, enum subject_id subject) {
  if (!comparison->has_threshold || is_named(comparison, subject))
    return comparison->has_threshold;
  if (subject == BY_OBJECT)
    return !profile_estimates(&comparison->profiles[BEFORE], "objects") &&
           !profile_estimates(&comparison->profiles[AFTER], "objects");
  return !is_named(comparison, BY_REGION);
}

static json_t *change_row(struct comparison *comparison, enum subject_id subject, const char *name,
                          uint64_t before, uint64_t after) {
  json_t *row = json_pack("{ssss}", "kind", subjects[subject].row_name, "name", name);
  set_count(row, "before", before);
  set_count(row, "after", after);
  set_count(row, "change", after - before);
  set_value(row, "relative", before ? json_real((double)after / (double)before - 1) : json_null());
  set_regressed(comparison, row,
                gates(comparison, subject) && after > before &&
                    100 * (long double)(after - before) >
                        comparison->threshold * (long double)comparison->totals[BEFORE]);
  return row;
}

static double per_entry(const struct comparison *comparison, const json_t *region) {
  return (double)cost_of(comparison, region, INCLUSIVE) /
         (double)max_u64(get_count(region, "entries"), 1);
}

static json_t *region_change_row(struct comparison *comparison, const char *name,
                                 const json_t *earlier, const json_t *later) {
  /* The first entry's cold misses are spread over all, so the mean moves with their number. */
  const double least_growth = 0.5;
  double before = per_entry(comparison, earlier), after = per_entry(comparison, later);
  json_t *row = json_pack("{sssssfsfsf}", "kind", subjects[BY_REGION].row_name, "name", name,
                          "before", before, "after", after, "change", after - before);
  set_value(row, "relative", before > 0 ? json_real(after / before - 1) : json_null());
  set_regressed(comparison, row,
                gates(comparison, BY_REGION) && !json_is_null(earlier) &&
                    after - before >= least_growth &&
                    100 * (after - before) > comparison->threshold * before);
  set_count(row, "entries_before", get_count(earlier, "entries"));
  set_count(row, "entries", get_count(later, "entries"));
  return row;
}

static json_t *pair_row(struct comparison *comparison, const struct subject *subject,
                        const json_t *pair) {
  const json_t *before = json_object_get(pair, "before"), *after = json_object_get(pair, "after");
  const json_t *latest = json_is_null(after) ? before : after;
  const char *name = get_string(latest, json_object_get(latest, "name") ? "name" : "function");
  json_t *row = subject == &subjects[BY_REGION]
                    ? region_change_row(comparison, name, before, after)
                    : change_row(comparison, subject - subjects, name,
                                 cost_of(comparison, before, subject->prefix),
                                 cost_of(comparison, after, subject->prefix));
  json_object_set(row, "file", json_object_get(latest, "file"));
  json_object_set(row, "line", json_object_get(latest, "line"));
  json_object_set(row, "line_before",
                  json_is_null(before) ? json_null() : json_object_get(before, "line"));
  const char *status = json_is_null(before) ? "added" : "";
  set_value(row, "status", json_string(json_is_null(after) ? "removed" : status));
  return row;
}

/* The rows that changed, largest change first. Every region is shown, since the smallest may be the
 * one that fails the gate. */
static json_t *changes_of(struct comparison *comparison, const struct subject *subject,
                          size_t *left_out) {
  json_t *before = subject->rows(&comparison->profiles[BEFORE]);
  json_t *after = subject->rows(&comparison->profiles[AFTER]);
  json_t *pairs = match_rows(before, after), *rows = json_array();
  for (size_t index = 0; index < json_array_size(pairs); index++) {
    const json_t *pair = json_array_get(pairs, index);
    if (subject != &subjects[BY_REGION] &&
        cost_of(comparison, json_object_get(pair, "before"), subject->prefix) ==
            cost_of(comparison, json_object_get(pair, "after"), subject->prefix))
      continue;
    json_t *row = pair_row(comparison, subject, pair);
    double change = json_number_value(json_object_get(row, "change"));
    set_value(row, "size", json_real(change < 0 ? -change : change));
    json_array_append_new(rows, row);
  }
  json_decref(pairs);
  json_decref(before);
  json_decref(after);
  struct selection selection = {.order = "size", .top = comparison->top};
  if (subject == &subjects[BY_REGION] && !comparison->is_top_given)
    selection.top = 0;
  rows = select_rows(rows, &comparison->profiles[AFTER], selection, left_out);
  for (size_t index = 0; index < json_array_size(rows); index++)
    json_object_del(json_array_get(rows, index), "size");
  return rows;
}

static void print_changes(const struct comparison *comparison, const json_t *rows,
                          const char *heading) {
  bool are_counts = json_is_integer(json_object_get(json_array_get(rows, 0), "change"));
  const struct shown columns[] = {
      {"before", AS_VALUE, NULL},
      {"after", AS_VALUE, NULL},
      {are_counts ? "change" : "entries", are_counts ? AS_CHANGE : AS_VALUE, NULL},
      {"relative", AS_CHANGE, NULL},
      {"regressed", AS_VALUE, "too much"},
      {"name", AS_NAME, heading},
      {"file", AS_WHERE, "where"},
      {"status", AS_VALUE, NULL},
      {0}};
  (comparison->is_markdown ? print_markdown : print_table)(rows, columns);
}

static bool has_regions(const struct profile *profile) {
  for (row_id id = 1; id <= profile_node_count(profile); id++)
    if (profile_node(profile, id)->kind == NODE_REGION)
      return true;
  return false;
}

/* An analysis that only one run had would make all of its rows seem added or removed. */
static bool is_compared(const struct comparison *comparison, enum subject_id subject) {
  const struct profile *profiles = comparison->profiles;
  bool has_objects =
      profile_object_count(&profiles[BEFORE]) && profile_object_count(&profiles[AFTER]);
  if (!is_named(comparison, subject))
    return !comparison->subjects && subject != BY_REGION && (subject != BY_OBJECT || has_objects);
  if (subject == BY_OBJECT && !has_objects)
    fail("both runs need the objects analysis to be compared by object");
  if (subject == BY_REGION && !(has_regions(&profiles[BEFORE]) && has_regions(&profiles[AFTER])))
    fail("both runs need to call memprof_region_begin to be compared by region");
  return true;
}

/* Work that moves into a library that was not rebuilt looks like a gain. The estimate is of time,
 * and so only a large change means anything. */
static void notice_unseen(const struct comparison *comparison) {
  enum { LEAST_PERCENTAGE_POINTS = 10, LEAST_FACTOR = 2 };
  struct unseen_share before = comparison->unseen[BEFORE], after = comparison->unseen[AFTER];
  if (after.cycles < LEAST_UNSEEN_CYCLES || after.cycles < LEAST_FACTOR * before.cycles ||
      after.percent < before.percent + LEAST_PERCENTAGE_POINTS)
    return;
  char *notice = format_string("the share of the run in code that is not seen grew from about %u%% "
                               "to %u%%, and is in no count; see memprof report unseen-time",
                               before.percent, after.percent);
  complain("%s", notice);
  if (comparison->is_markdown)
    printf("\n**Note:** %s.\n", notice);
  free(notice);
}

static void compare(struct comparison *comparison) {
  static const char *const headings[] = {"function", "loop in", "object", "region, per entry"};
  json_t *all = json_pack("[o]", change_row(comparison, BY_TOTAL, comparison->measure.name,
                                            comparison->totals[BEFORE], comparison->totals[AFTER]));
  if (comparison->format == FORMAT_TEXT)
    print_changes(comparison, all, "total");
  for (enum subject_id subject = 0; subject < BY_TOTAL; subject++) {
    if (!is_compared(comparison, subject))
      continue;
    size_t left_out;
    json_t *rows = changes_of(comparison, &subjects[subject], &left_out);
    if (comparison->format == FORMAT_TEXT && json_array_size(rows)) {
      putchar('\n');
      print_changes(comparison, rows, headings[subject]);
      if (comparison->is_markdown && left_out)
        putchar('\n');
      print_left_out(left_out);
    }
    json_array_extend(all, rows);
    json_decref(rows);
  }
  if (comparison->format != FORMAT_TEXT)
    print_data(all, comparison->format);
  json_decref(all);
  notice_unseen(comparison);
}

/* A run that stopped early, or measured nothing, has fewer misses than any other. */
static void require_whole_run(const struct profile profiles[SIDES], const char *path) {
  const char *ended = profile_get_fact(&profiles[AFTER], "ended");
  if (profile_ended_badly(&profiles[AFTER]) &&
      strcmp(ended, profile_get_fact(&profiles[BEFORE], "ended")) != 0)
    fail("%s cannot pass a gate: its run did not end as the earlier one did (%s)", path, ended);
  if (!profile_totals(&profiles[AFTER]).of[COST_IR])
    fail("%s cannot pass a gate: its run counted no instructions", path);
  if (profiles[AFTER].truncated)
    fail("%s cannot pass a gate: memory ran out while it was written, so rows are missing", path);
}

static uint64_t change_in(const struct profile profiles[SIDES], struct measure measure) {
  struct costs before = profile_totals(&profiles[BEFORE]), after = profile_totals(&profiles[AFTER]);
  uint64_t from = measure_of(measure, &before), to = measure_of(measure, &after);
  return max_u64(from, to) - min_u64(from, to);
}

/* Each thread's caches are simulated alone, so no miss shows what sharing costs. A gate keeps to
 * one event, whatever has changed. */
static struct measure default_measure(const struct comparison *comparison) {
  const struct profile *profiles = comparison->profiles;
  struct measure usual = usual_measure(&profiles[AFTER]);
  struct measure transfers = {cost_names[COST_TRANSFERS], UINT64_C(1) << COST_TRANSFERS};
  if (comparison->has_threshold || !profile_measures(&profiles[AFTER], COST_TRANSFERS))
    return usual;
  return change_in(profiles, transfers) * TRANSFER_CYCLES >
                 change_in(profiles, usual) * FIRST_LEVEL_CYCLES
             ? transfers
             : usual;
}

static void load_both(struct comparison *comparison, char **paths, const char *events) {
  struct profile *profiles = comparison->profiles;
  struct reading reading = {all_tables_but(BRIEF_TABLES | TABLE_BIT(unseen_times)), true};
  load_profile_part(&profiles[BEFORE], paths[BEFORE], reading);
  load_profile_part(&profiles[AFTER], paths[AFTER], reading);
  require_same_version(&profiles[BEFORE], paths[BEFORE], &profiles[AFTER], paths[AFTER]);
  if (comparison->has_threshold)
    require_whole_run(profiles, paths[AFTER]);
  const char *setting = differing_setting(&profiles[BEFORE], &profiles[AFTER]);
  if (setting)
    complain("the two runs have different %s, which may explain a change", setting);
  if (!events && usual_measure(&profiles[BEFORE]).costs != usual_measure(&profiles[AFTER]).costs)
    complain("the two runs did not count the same misses; name an --event that both have");
  profiles[BEFORE].measured = profiles[AFTER].measured &= profiles[BEFORE].measured;
  comparison->measure = parse_measure(&profiles[AFTER], events, default_measure(comparison));
  for (int side = 0; side < SIDES; side++) {
    struct costs totals = profile_totals(&profiles[side]);
    comparison->totals[side] = measure_of(comparison->measure, &totals);
    comparison->unseen[side] = estimate_unseen(&profiles[side]);
    profiles[side].measured = comparison->measure.costs; /* so that rows have no others */
  }
}

static void choose_format(struct comparison *comparison, const char *name) {
  enum { MARKDOWN = FORMAT_CSV + 1 };
  int chosen = choose("--format", name, (const char *[]){"text", "json", "csv", "markdown", NULL});
  comparison->is_markdown = chosen == MARKDOWN;
  comparison->format = comparison->is_markdown ? FORMAT_TEXT : (enum format)chosen;
}

static int diff(int argc, char **argv) {
  struct comparison comparison = {0};
  const char *events = NULL, *output = NULL, *top = NULL;
  for (int key; (key = next_flag(&diff_command, argc, argv)) != NO_MORE_FLAGS;) {
    comparison.has_threshold |= key == 't';
    if (key == 'b')
      comparison.subjects |= parse_subjects(optarg);
    else if (key == 'e')
      events = optarg;
    else if (key == 't')
      comparison.threshold = parse_percent("--threshold", optarg);
    else if (key == 'f')
      choose_format(&comparison, optarg);
    else if (key == 'n')
      top = optarg;
    else
      output = optarg;
  }
  expect_operands(&diff_command, argc, argv, SIDES, SIDES);
  comparison.is_top_given = top;
  if (top)
    comparison.top = parse_count("--top", top);
  else if (comparison.format == FORMAT_TEXT)
    comparison.top = TEXT_ROWS;
  load_both(&comparison, argv + optind, events);
  redirect_output(output);
  compare(&comparison);
  if (comparison.regressions)
    complain("%s grew by more than %g%%%s", comparison.measure.name, comparison.threshold,
             is_named(&comparison, BY_REGION) ? "" : " of the earlier total");
  profile_release(&comparison.profiles[BEFORE]);
  profile_release(&comparison.profiles[AFTER]);
  return comparison.regressions ? STATUS_REGRESSED : EXIT_SUCCESS;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .brief = "Compare two profiles by function, loop, object or region",
    .description = "Shows what changed between the profiles in two folders, largest change first. "
                   "Functions, loops and objects are paired by name and order, so lines may have "
                   "moved. A loop's costs include what it calls.",
    .flags = diff_flags,
    .example = "memprof diff baseline new --event DLmr+DLmw --threshold 2",
    .run = diff,
};
