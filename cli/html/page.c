#include "cli/html/page.h"

#include "cli/compare.h"
#include "cli/match.h"
#include "cli/output.h"
#include "cli/views/views.h"
#include "report/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* All but the data, from Embed.cmake. */
extern const char page_code[];

enum {
  DATA_BUDGET = 8 << 20, /* bytes; with the code and a comparison, a page stays under 10 MB */
  COMPARISON_BUDGET = 1 << 20,
  FEW_ROWS = 150000, /* a profile with more is unlikely to fit whole */
  FIRST_MOST_ROWS = 4000,
};

/* The browser shows bytes that are not UTF-8 as U+FFFD, so they need no care here. */
static void add_template(struct text *out, const char *id, const char *bytes, size_t size) {
  text_format(out, "<template id=\"%s\">", id);
  const char *plain = bytes, *end = bytes + size;
  for (const char *at = bytes; at < end; at++) {
    if (*at != '<' && *at != '&')
      continue;
    text_append(out, plain, (size_t)(at - plain));
    text_add(out, *at == '<' ? "&lt;" : "&amp;");
    plain = at + 1;
  }
  text_append(out, plain, (size_t)(end - plain));
  text_add(out, "</template>\n");
}

/* These release what they are given. */
static void add_text_template(struct text *out, const char *id, struct text *text) {
  out->truncated |= text->truncated;
  add_template(out, id, text_string(text), text_size(text));
  text_release(text);
}

static void add_json_template(struct text *out, const char *id, json_t *value) {
  char *json = must(json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(12)));
  add_template(out, id, json, strlen(json));
  free(json);
  json_decref(value);
}

/* For a reference, the table that it refers to. */
static const char *type_name(const struct column *column) {
  switch (column->type) {
  case COLUMN_STRING:
    return "string";
  case COLUMN_COSTS:
    return "costs";
  case COLUMN_ROW:
    return schemas[column->target].name;
  default:
    return "number";
  }
}

/* What profile.json leaves to its reader, so that the page repeats none of the .def files. */
static json_t *legend(const struct profile *profile) {
  static const char *const rules[] = {[RULE_KEY] = "key",
                                      [RULE_SUM] = "sum",
                                      [RULE_MIN] = "min",
                                      [RULE_MAX] = "max",
                                      [RULE_FIRST] = "first"};
  json_t *tables = json_object(), *events = json_object(), *usual = json_array();
  for (const struct schema *schema = schemas; schema < schemas + TABLE_COUNT; schema++) {
    json_t *columns = json_object();
    for (const struct column *column = schema->columns; column < schema->end; column++)
      set_value(columns, column->name,
                json_pack("{ssss}", "type", type_name(column), "rule", rules[column->rule]));
    set_value(tables, schema->name, columns);
  }
  for (int cost = 0; cost < COST_COUNT; cost++) {
    set_value(events, cost_names[cost], json_string(cost_meanings[cost]));
    if (usual_measure(profile).costs >> cost & 1)
      json_array_append_new(usual, json_string(cost_names[cost]));
  }
  json_t *total = json_object(), *estimated = json_array();
  struct costs totals = profile_totals(profile);
  set_costs(total, profile, &totals, false);
  for (uint64_t rest = estimated_costs(profile); rest; rest &= rest - 1)
    json_array_append_new(estimated, json_string(cost_names[__builtin_ctzll(rest)]));
  return json_pack("{sososososo}", "tables", tables, "events", events, "usual", usual, "total",
                   total, "estimated", estimated);
}

/* Keeps what a report says of each row of a table, but not what the page knows already. */
struct reports {
  struct row_sink sink;
  const struct schema *schema;
  struct text json;
};

/* Events go as lists of numbers, since their names would be most of the page. */
static void take_report(struct row_sink *sink, json_t *row) {
  struct reports *reports = (struct reports *)sink;
  for (int inclusive = 0; inclusive <= 1; inclusive++) {
    json_t *counts = json_array();
    for (int cost = 0; cost < COST_COUNT; cost++) {
      json_array_append(counts, json_object_get(row, cost_key(cost, inclusive)));
      json_object_del(row, cost_key(cost, inclusive));
    }
    for (size_t size;
         (size = json_array_size(counts)) && !json_integer_value(json_array_get(counts, size - 1));)
      json_array_remove(counts, size - 1);
    set_value(row, inclusive ? "inclusive" : "self", counts);
  }
  for (const struct column *column = reports->schema->columns; column < reports->schema->end;
       column++)
    json_object_del(row, column->name);
  json_object_del(row, "function");
  char *json = must(json_dumps(row, JSON_COMPACT | JSON_REAL_PRECISION(12)));
  text_format(&reports->json, "%s%s", text_size(&reports->json) > 1 ? "," : "", json);
  free(json);
  json_decref(row);
}

static void add_reports(struct text *out, const struct excerpt *excerpt, enum table_id table,
                        row_maker *make) {
  struct reports reports = {
      {take_report, excerpt->is_kept[table], 0}, &schemas[table], {{0}, false}};
  text_add(&reports.json, "[");
  make(excerpt->whole, &reports.sink);
  text_add(&reports.json, "]");
  add_text_template(out, schemas[table].name, &reports.json);
}

/* For each table that lacks rows, how many it lacks and how many it had. */
static json_t *left_out(const struct excerpt *excerpt) {
  json_t *tables = json_object();
  for (int table = 0; table < TABLE_COUNT; table++) {
    size_t count = excerpt_left_out(excerpt, table);
    if (count && table != TABLE_places)
      set_value(
          tables, schemas[table].name,
          json_pack("[II]", (json_int_t)count, (json_int_t)profile_count(excerpt->whole, table)));
  }
  return tables;
}

static void add_excerpt(struct text *out, const struct excerpt *excerpt) {
  struct text json = {0};
  write_profile_json(&json, &excerpt->part);
  add_text_template(out, "profile", &json);
  add_reports(out, excerpt, TABLE_functions, offer_functions);
  add_reports(out, excerpt, TABLE_loops, offer_loops);
  add_json_template(out, "left-out", left_out(excerpt));
  struct view imbalance;
  find_view("imbalance", &imbalance);
  add_json_template(out, "imbalance", imbalance.rows(&excerpt->part));
}

void print_page(struct excerpt *excerpt) {
  size_t row_count = 0;
  for (int table = 0; table < TABLE_COUNT; table++)
    row_count += profile_count(excerpt->whole, table);
  struct text out = {0}, summary = {0};
  for (size_t most = row_count <= FEW_ROWS ? FEW_ROWS : FIRST_MOST_ROWS;;) {
    excerpt_choose(excerpt, most);
    text_clear(&out);
    add_excerpt(&out, excerpt);
    if (text_size(&out) <= DATA_BUDGET || !most)
      break;
    most = min_u64(most * DATA_BUDGET / text_size(&out) * 7 / 8, FIRST_MOST_ROWS);
  }
  write_summary(&summary, excerpt->whole);
  add_text_template(&out, "summary", &summary);
  add_json_template(&out, "legend", legend(excerpt->whole));
  fputs(page_code, stdout);
  print_text(&out);
}

static void print_json_template(const char *id, json_t *value) {
  struct text out = {0};
  add_json_template(&out, id, value);
  print_text(&out);
}

static void print_source(string_id file, struct source *source) {
  char *id = format_string("source-%" PRIu64, file);
  struct text out = {0};
  add_text_template(&out, id, &source->contents);
  print_text(&out);
  free(id);
}

static void report_missing(const char *first, size_t count) {
  if (count == 1)
    complain("cannot read %s; --source-dir says where to look", first);
  else if (count)
    complain("cannot read %zu source files, such as %s; --source-dir says where to look", count,
             first);
}

/* For each string, whether it names a file in which a place or a loop has a line. For free(). */
static bool *find_sources(const struct profile *profile) {
  bool *is_source = allocate(profile->strings.rows.count + 1, sizeof *is_source);
  for (row_id id = 1; id <= profile_place_count(profile); id++)
    is_source[profile_place(profile, id)->file] |= profile_place(profile, id)->line != 0;
  for (row_id id = 1; id <= profile_loop_count(profile); id++)
    is_source[profile_loop(profile, id)->file] |= profile_loop(profile, id)->line != 0;
  return is_source;
}

void print_sources(const struct profile *profile, const struct source_folders *folders,
                   int64_t written) {
  bool *is_source = find_sources(profile);
  json_t *changed = json_array();
  const char *first_missing = NULL;
  size_t missing = 0;
  for (string_id file = 1; file <= profile->strings.rows.count; file++) {
    if (!is_source[file])
      continue;
    const char *path = profile_string(profile, file);
    struct source source;
    if (read_source(path, folders, &source)) {
      if (source.modified > written)
        json_array_append_new(changed, json_integer((json_int_t)file));
      print_source(file, &source);
    } else if (missing++ == 0) {
      first_missing = path;
    }
  }
  print_json_template("changed-sources", changed);
  report_missing(first_missing, missing);
  free(is_source);
}

struct change {
  json_t *pair;
  double share;
};

static int largest_first(const void *a, const void *b) {
  const struct change *left = a, *right = b;
  return (left->share < right->share) - (left->share > right->share);
}

/* The largest change of any event, as a share of its total. */
static double change_share(const json_t *pair, const struct costs *totals, bool inclusive) {
  const json_t *before = json_object_get(pair, "before"), *after = json_object_get(pair, "after");
  double largest = 0;
  for (int cost = 0; cost < COST_COUNT; cost++) {
    if (!totals->of[cost])
      continue;
    uint64_t from = get_count(before, cost_key(cost, inclusive));
    uint64_t to = get_count(after, cost_key(cost, inclusive));
    double share = (double)(max_u64(from, to) - min_u64(from, to)) / (double)totals->of[cost];
    largest = share > largest ? share : largest;
  }
  return largest;
}

/* Sets the pairs that changed most, as far as there is room, and returns how many others changed.
 * The later rows gain their id in the page, so that it can link to them. */
static size_t set_changes(json_t *comparison, enum table_id table,
                          json_t *(*rows_of)(const struct profile *), const struct profile *before,
                          const struct excerpt *after) {
  enum { SUBJECTS = 3 };
  json_t *earlier = rows_of(before), *later = rows_of(after->whole);
  json_t *pairs = match_rows(earlier, later), *kept = json_array();
  for (row_id id = 1; id <= json_array_size(later); id++)
    if (after->ids[table][id])
      set_count(row_at(later, id), "id", after->ids[table][id]);
  struct costs totals = profile_totals(before), later_totals = profile_totals(after->whole);
  costs_add(&totals, &later_totals);
  struct change *changes = allocate(json_array_size(pairs), sizeof *changes);
  size_t count = 0;
  for (size_t index = 0; index < json_array_size(pairs); index++) {
    json_t *pair = json_array_get(pairs, index);
    changes[count] = (struct change){pair, change_share(pair, &totals, table == TABLE_loops)};
    count += changes[count].share > 0;
  }
  qsort(changes, count, sizeof *changes, largest_first);
  for (size_t index = 0, size = 0; index < count && size < COMPARISON_BUDGET / SUBJECTS; index++) {
    size += json_dumpb(changes[index].pair, NULL, 0, JSON_COMPACT);
    json_array_append(kept, changes[index].pair);
  }
  set_value(comparison, schemas[table].name, kept);
  free(changes);
  json_decref(pairs);
  json_decref(earlier);
  json_decref(later);
  return count - json_array_size(kept);
}

void print_comparison(const struct profile *before, const char *before_path,
                      const struct excerpt *after) {
  json_t *comparison = json_object(), *total = json_object();
  struct costs costs = profile_totals(before);
  const char *setting = differing_setting(before, after->whole);
  set_costs(total, before, &costs, false);
  set_value(comparison, "folder", string_value(before_path));
  set_value(comparison, "total", total);
  set_value(comparison, "differing", string_value(setting ? setting : ""));
  size_t missing = set_changes(comparison, TABLE_functions, brief_function_rows, before, after) +
                   set_changes(comparison, TABLE_loops, brief_loop_rows, before, after);
  /* If only one run had objects, all of them would seem added or removed. */
  if (profile_object_count(before) && profile_object_count(after->whole))
    missing += set_changes(comparison, TABLE_objects, object_rows, before, after);
  set_count(comparison, "left_out", missing);
  print_json_template("comparison", comparison);
}
