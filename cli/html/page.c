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

/* The browser shows bytes that are not UTF-8 as U+FFFD, so they need no care here. */
static void print_template(const char *id, const char *bytes, size_t size) {
  printf("<template id=\"%s\">", id);
  for (const char *at = bytes; at < bytes + size; at++) {
    if (*at == '<')
      fputs("&lt;", stdout);
    else if (*at == '&')
      fputs("&amp;", stdout);
    else
      putchar_unlocked(*at);
  }
  puts("</template>");
}

/* These two release what they print. */
static void print_text_template(const char *id, struct text *text) {
  if (text->truncated)
    fail("out of memory");
  print_template(id, text_string(text), text_size(text));
  text_release(text);
}

static void print_json_template(const char *id, json_t *value) {
  char *json = must(json_dumps(value, JSON_COMPACT));
  print_template(id, json, strlen(json));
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
  return json_pack("{sososo}", "tables", tables, "events", events, "usual", usual);
}

void print_page(const struct profile *profile) {
  struct text json = {0}, summary = {0};
  fputs(page_code, stdout);
  write_profile_json(&json, profile);
  print_text_template("profile", &json);
  write_summary(&summary, profile);
  print_text_template("summary", &summary);
  print_json_template("legend", legend(profile));
  print_json_template("functions", function_rows(profile));
  print_json_template("loops", loop_rows(profile));
  struct view imbalance;
  find_view("imbalance", &imbalance);
  print_json_template("imbalance", view_rows(&imbalance, profile));
}

static void print_source(string_id file, struct source *source) {
  char *id = format_string("source-%" PRIu64, file);
  print_text_template(id, &source->contents);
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

/* The rows of `after` gain their id, so that the page can link to them. */
static json_t *pairs(json_t *(*rows_of)(const struct profile *), const struct profile *before,
                     const struct profile *after) {
  json_t *earlier = rows_of(before), *later = rows_of(after);
  json_t *matched = match_rows(earlier, later);
  for (row_id id = 1; id <= json_array_size(later); id++)
    set_count(row_at(later, id), "id", id);
  json_decref(earlier);
  json_decref(later);
  return matched;
}

void print_comparison(const struct profile *before, const char *before_path,
                      const struct profile *after) {
  json_t *comparison = json_object(), *total = json_object();
  struct costs costs = profile_totals(before);
  const char *setting = differing_setting(before, after);
  set_costs(total, before, &costs, false);
  set_value(comparison, "folder", string_value(before_path));
  set_value(comparison, "total", total);
  set_value(comparison, "differing", string_value(setting ? setting : ""));
  set_value(comparison, "functions", pairs(function_rows, before, after));
  set_value(comparison, "loops", pairs(loop_rows, before, after));
  /* If only one run had objects, all of them would seem added or removed. */
  if (profile_object_count(before) && profile_object_count(after))
    set_value(comparison, "objects", pairs(object_rows, before, after));
  print_json_template("comparison", comparison);
}
