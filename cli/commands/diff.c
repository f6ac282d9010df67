/* memprof diff: what changed between two profiles, and whether that is too much. */
#include "cli/commands/commands.h"
#include "cli/compare.h"
#include "cli/folder.h"
#include "cli/match.h"
#include "cli/output.h"
#include "cli/views/views.h"

#include <getopt.h>
#include <stdlib.h>

enum { BEFORE, AFTER, SIDES };
enum { TEXT_ROWS = 10 };

static const struct subject {
  const char *name, *row_name;
  json_t *(*rows)(const struct profile *profile);
  const char *prefix; /* of the events that are compared */
} subjects[] = {{"functions", "function", brief_function_rows, ""},
                {"loops", "loop", brief_loop_rows, INCLUSIVE},
                {"objects", "object", object_rows, ""}};

struct comparison {
  struct profile profiles[SIDES];
  uint64_t totals[SIDES];
  struct measure measure;
  unsigned subjects; /* a bit for each */
  enum format format;
  uint64_t top;
  bool has_threshold;
  double threshold;
  size_t regressions;
};

static const struct flag *diff_flags(void) {
  static const struct flag flags[] = {
      {"by", 'b', "WHAT", "function, loop or object, or a comma list. All three by default."},
      {"event", 'e', "EVENTS",
       "What to compare, such as Ir or DLmr+DLmw. By default, the misses of the first data level."},
      {"threshold", 't', "PERCENT",
       "Exit with status 1 if the total, or any one function, loop or object, grew by more than "
       "this share of the earlier total."},
      {"format", 'f', "FORMAT", "text, json or csv."},
      {"top", 'n', "N", "Show the N largest changes of each kind, or with 0 all. Text shows 10."},
      {"output", 'o', "PATH", "Write to a file."},
      {0},
  };
  return flags;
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
      fail("--by has \"%s\", but must be function, loop or object", name);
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

static json_t *change_row(struct comparison *comparison, const char *kind, const char *name,
                          uint64_t before, uint64_t after) {
  json_t *row = json_pack("{ssss}", "kind", kind, "name", name);
  set_count(row, "before", before);
  set_count(row, "after", after);
  set_count(row, "change", after - before);
  set_value(row, "relative", before ? json_real((double)after / (double)before - 1) : json_null());
  bool regressed = comparison->has_threshold && after > before &&
                   100 * (long double)(after - before) >
                       comparison->threshold * (long double)comparison->totals[BEFORE];
  set_value(row, "regressed", json_boolean(regressed));
  comparison->regressions += regressed;
  return row;
}

static json_t *pair_row(struct comparison *comparison, const struct subject *subject,
                        const json_t *pair) {
  const json_t *before = json_object_get(pair, "before"), *after = json_object_get(pair, "after");
  const json_t *latest = json_is_null(after) ? before : after;
  json_t *row = change_row(
      comparison, subject->row_name,
      get_string(latest, json_object_get(latest, "name") ? "name" : "function"),
      cost_of(comparison, before, subject->prefix), cost_of(comparison, after, subject->prefix));
  json_object_set(row, "file", json_object_get(latest, "file"));
  json_object_set(row, "line", json_object_get(latest, "line"));
  json_object_set(row, "line_before",
                  json_is_null(before) ? json_null() : json_object_get(before, "line"));
  const char *status = json_is_null(before) ? "added" : "";
  set_value(row, "status", json_string(json_is_null(after) ? "removed" : status));
  return row;
}

/* The rows that changed, largest change first. */
static json_t *changes_of(struct comparison *comparison, const struct subject *subject,
                          size_t *left_out) {
  json_t *before = subject->rows(&comparison->profiles[BEFORE]);
  json_t *after = subject->rows(&comparison->profiles[AFTER]);
  json_t *pairs = match_rows(before, after), *rows = json_array();
  for (size_t index = 0; index < json_array_size(pairs); index++) {
    const json_t *pair = json_array_get(pairs, index);
    uint64_t from = cost_of(comparison, json_object_get(pair, "before"), subject->prefix);
    uint64_t to = cost_of(comparison, json_object_get(pair, "after"), subject->prefix);
    if (from == to)
      continue;
    json_t *row = pair_row(comparison, subject, pair);
    set_count(row, "size", max_u64(from, to) - min_u64(from, to));
    json_array_append_new(rows, row);
  }
  json_decref(pairs);
  json_decref(before);
  json_decref(after);
  rows = select_rows(rows, &comparison->profiles[AFTER],
                     (struct selection){.order = "size", .top = comparison->top}, left_out);
  for (size_t index = 0; index < json_array_size(rows); index++)
    json_object_del(json_array_get(rows, index), "size");
  return rows;
}

static void print_changes(const json_t *rows, const char *heading) {
  print_table(rows, (const struct shown[]){{"before", AS_VALUE, NULL},
                                           {"after", AS_VALUE, NULL},
                                           {"change", AS_CHANGE, NULL},
                                           {"relative", AS_CHANGE, NULL},
                                           {"regressed", AS_VALUE, "too much"},
                                           {"name", AS_NAME, heading},
                                           {"file", AS_WHERE, "where"},
                                           {"status", AS_VALUE, NULL},
                                           {0}});
}

/* An analysis that only one run had would make all of its rows seem added or removed. */
static bool can_compare(const struct comparison *comparison, const struct subject *subject) {
  return subject->rows != object_rows || (profile_object_count(&comparison->profiles[BEFORE]) &&
                                          profile_object_count(&comparison->profiles[AFTER]));
}

static void compare(struct comparison *comparison) {
  json_t *all = json_pack("[o]", change_row(comparison, "total", comparison->measure.name,
                                            comparison->totals[BEFORE], comparison->totals[AFTER]));
  if (comparison->format == FORMAT_TEXT)
    print_changes(all, "total");
  for (size_t index = 0; index < COUNT_OF(subjects); index++) {
    const struct subject *subject = &subjects[index];
    bool named = comparison->subjects >> index & 1;
    if (named && !can_compare(comparison, subject))
      fail("both runs need the objects analysis to be compared by object");
    if (!named && (comparison->subjects || !can_compare(comparison, subject)))
      continue;
    size_t left_out;
    json_t *rows = changes_of(comparison, subject, &left_out);
    if (comparison->format == FORMAT_TEXT && json_array_size(rows)) {
      putchar('\n');
      print_changes(rows, *subject->prefix ? "loop in" : subject->row_name);
      print_left_out(left_out);
    }
    json_array_extend(all, rows);
    json_decref(rows);
  }
  if (comparison->format != FORMAT_TEXT)
    print_data(all, comparison->format);
  json_decref(all);
}

static void load_both(struct comparison *comparison, char **paths, const char *events) {
  struct profile *profiles = comparison->profiles;
  struct reading reading = {all_tables_but(BRIEF_TABLES), true};
  load_profile_part(&profiles[BEFORE], paths[BEFORE], reading);
  load_profile_part(&profiles[AFTER], paths[AFTER], reading);
  const char *setting = differing_setting(&profiles[BEFORE], &profiles[AFTER]);
  if (setting)
    complain("the two runs have different %s, which may explain a change", setting);
  profiles[BEFORE].measured = profiles[AFTER].measured &= profiles[BEFORE].measured;
  comparison->measure = parse_measure(&profiles[AFTER], events, usual_measure(&profiles[AFTER]));
  for (int side = 0; side < SIDES; side++) {
    struct costs totals = profile_totals(&profiles[side]);
    comparison->totals[side] = measure_of(comparison->measure, &totals);
    profiles[side].measured = comparison->measure.costs; /* so that rows have no others */
  }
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
      comparison.format = parse_format(optarg);
    else if (key == 'n')
      top = optarg;
    else
      output = optarg;
  }
  expect_operands(&diff_command, argc, argv, SIDES, SIDES);
  if (top)
    comparison.top = parse_count("--top", top);
  else if (comparison.format == FORMAT_TEXT)
    comparison.top = TEXT_ROWS;
  load_both(&comparison, argv + optind, events);
  redirect_output(output);
  compare(&comparison);
  if (comparison.regressions)
    complain("%s grew by more than %g%% of the earlier total", comparison.measure.name,
             comparison.threshold);
  profile_release(&comparison.profiles[BEFORE]);
  profile_release(&comparison.profiles[AFTER]);
  return comparison.regressions ? STATUS_REGRESSED : EXIT_SUCCESS;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .brief = "Compare two profiles by function, loop and object",
    .description = "Shows what changed between the profiles in two folders, largest change first. "
                   "Functions, loops and objects are paired by name and order, so lines may have "
                   "moved. A loop's costs include what it calls.",
    .flags = diff_flags,
    .example = "memprof diff baseline new --event DLmr+DLmw --threshold 2",
    .run = diff,
};
