/* memprof report: prints one table of a profile. */
#include "cli/commands/commands.h"
#include "cli/folder.h"
#include "cli/output.h"
#include "cli/source.h"
#include "cli/views/findings.h"
#include "cli/views/views.h"
#include "report/findings/findings.h"
#include "settings/names.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FLAG_COLUMNS = LONG_ONLY, FLAG_HEADERS };
enum { TEXT_ROWS = 40 };

struct request {
  enum format format;
  struct selection selection;
  bool top_given, threshold_given, keeps_headers, as_warnings;
  const char *columns, *output;
};

static const struct flag *report_flags(void) {
  static const struct flag flags[] = {
      {"format", 'f', "FORMAT",
       "text; json or csv, which have every column; or for findings, gcc."},
      {"sort", 's', "KEY", "Sort by a column, or by a sum such as D1mr+D1mw."},
      {"reverse", 'r', NULL, "Put the smallest numbers first."},
      {"top", 'n', "N", "Show N rows, or with 0 all. Text shows 40 by default."},
      {"threshold", 't', "PERCENT",
       "Leave out rows below this share of what is sorted by, or findings below this share of the "
       "run."},
      {"match", 'm', "TEXT", "Show only rows that have TEXT in a name or a file."},
      {"columns", FLAG_COLUMNS, "KEYS", "Show these columns, separated by commas."},
      HEADERS_FLAG(FLAG_HEADERS),
      {"output", 'o', "PATH", "Write to a file."},
      {0},
  };
  return flags;
}

static struct request read_flags(int argc, char **argv) {
  struct request request = {0};
  for (int key; (key = next_flag(&report_command, argc, argv)) != NO_MORE_FLAGS;) {
    switch (key) {
    case 'f':
      request.as_warnings = same_name(optarg, "gcc");
      request.format = request.as_warnings ? FORMAT_TEXT : parse_format(optarg);
      break;
    case 's':
      request.selection.order = optarg;
      break;
    case 'r':
      request.selection.reversed = true;
      break;
    case 'n':
      request.selection.top = parse_count("--top", optarg);
      request.top_given = true;
      break;
    case 't':
      request.selection.threshold = parse_percent("--threshold", optarg);
      request.top_given = request.threshold_given = true;
      break;
    case 'm':
      request.selection.match = optarg;
      break;
    case FLAG_COLUMNS:
      request.columns = optarg;
      break;
    case FLAG_HEADERS:
      request.keeps_headers = true;
      break;
    default:
      request.output = optarg;
    }
  }
  return request;
}

static void list_tables(topic_printer *print) {
  for (const struct view *const *list = view_lists; *list; list++)
    for (const struct view *view = *list; view->name; view++)
      print(view->name, view->help);
}

_Noreturn static void refuse_table(const char *name, const char *what) {
  for (const struct view *const *list = view_lists; *list; list++)
    for (const struct view *view = *list; view->name; view++)
      if (edit_distance(slice_of(name), slice_of(view->name)) <= 2)
        fail("there is no %s \"%s\"; did you mean \"%s\"?", what, name, view->name);
  fail("there is no %s \"%s\"; `memprof report --help` lists the tables", what, name);
}

/* Returns the folder, or NULL for the newest. A single operand may be either a table or a folder.
 */
static const char *read_operands(int argc, char **argv, struct view *view) {
  expect_operands(&report_command, argc, argv, 0, 2);
  const char *first = argv[optind], *second = first ? argv[optind + 1] : NULL;
  if (first && find_view(first, view))
    return second;
  if (second && find_view(second, view))
    return first;
  if (second || (first && access(first, F_OK) != 0))
    refuse_table(first, second ? "table" : "table or folder");
  find_view("summary", view);
  return first;
}

/* Keeps only the columns of a comma list, in its order. */
static json_t *keep_columns(json_t *row, const char *columns) {
  json_t *kept = json_object();
  struct slice list = slice_of(columns);
  for (char *name; (name = next_name(&list, ',')); free(name)) {
    const char *key = find_key(row, name);
    json_object_set(kept, key, json_object_get(row, key));
  }
  json_decref(row);
  return kept;
}

struct packing {
  const struct request *request;
  bool rows_are_alike, *has_heading;
};

static json_t *finish_for_programs(json_t *row, const void *context) {
  const struct packing *packing = context;
  if (packing->request->columns)
    row = keep_columns(row, packing->request->columns);
  if (packing->request->format == FORMAT_JSON)
    return packed_row(row);
  bool is_packed = packing->rows_are_alike && *packing->has_heading;
  *packing->has_heading = true;
  return is_packed ? packed_record(row) : row;
}

static void print_what_is_estimated(const struct view *view, const struct profile *profile,
                                    const struct request *request) {
  if (view_is_estimated(view, profile)) {
    puts("Estimated from a sample; MEMPROF_ANALYSES=all counts exactly.");
    return;
  }
  for (uint64_t rest = estimated_costs(profile); rest; rest &= rest - 1) {
    const char *event = cost_names[__builtin_ctzll(rest)];
    if ((request->columns && strcasestr(request->columns, event)) ||
        (request->selection.order && strcasestr(request->selection.order, event)))
      printf("%s is estimated from a sample.\n", event);
  }
}

static void print_for_people(const struct view *view, const struct profile *profile,
                             const json_t *rows, const struct request *request, size_t left_out) {
  if (json_array_size(rows))
    view_print(view, profile, rows, request->selection.order, request->columns);
  else
    printf("No %s%s.\n", view->name, left_out || request->selection.match ? " to show" : "");
  print_left_out(left_out);
  if (view->remark && json_array_size(rows) &&
      (!view->remark_is_of || profile_ran(profile, view->remark_is_of)))
    puts(view->remark);
  if (json_array_size(rows))
    print_what_is_estimated(view, profile, request);
}

static int report(int argc, char **argv) {
  struct request request = read_flags(argc, argv);
  struct view view;
  struct profile profile = {0};
  const char *folder = read_operands(argc, argv, &view);
  bool are_findings = strcmp(view.name, "findings") == 0;
  /* Deriving findings takes every table, and the costs of each column of a line. */
  load_profile_part(&profile, folder,
                    are_findings && request.threshold_given ? (struct reading){0}
                                                            : view_reading(&view));
  if (profile.truncated)
    complain("memory ran out while this profile was written, so rows are missing");
  if (request.as_warnings && (!are_findings || request.columns))
    fail("--format gcc is only for findings, and takes no --columns");
  /* A profile holds only the large ones, but all that it takes to find the rest. */
  if (are_findings && request.threshold_given) {
    derive_findings_above(&profile, request.selection.threshold);
    request.selection.threshold = 0;
  }
  if (!request.keeps_headers)
    leave_system_headers(&profile);
  if (request.format == FORMAT_TEXT && !request.top_given)
    request.selection.top = TEXT_ROWS;
  request.selection.finish = request.format == FORMAT_TEXT ? NULL : finish_for_programs;
  request.selection.context = &(struct packing){&request, !view.rows, &(bool){false}};
  size_t left_out;
  json_t *rows = view_select(&view, &profile, request.selection, &left_out);
  if (!json_array_size(rows) && view.analysis && !profile_ran(&profile, view.analysis))
    complain("this run had no %s analysis; use `memprof run --analyses=all` or MEMPROF_ANALYSES",
             view.analysis);
  redirect_output(request.output);
  if (request.as_warnings)
    print_warnings(rows);
  else if (request.format == FORMAT_TEXT)
    print_for_people(&view, &profile, rows, &request, left_out);
  else
    print_data(rows, request.format);
  json_decref(rows);
  profile_release(&profile);
  return EXIT_SUCCESS;
}

const struct command report_command = {
    .name = "report",
    .operands = "[TABLE] [FOLDER]",
    .brief = "Print a table of a profile as text, JSON or CSV",
    .description = "Prints a table of the profile in FOLDER. The default table is the summary, and "
                   "the default folder is the newest in the current one. Any table of profile.json "
                   "may also be named.",
    .flags = report_flags,
    .topic_heading = "Tables",
    .topics = list_tables,
    .example = "memprof report lines --sort DLmr+DLmw --top 10",
    .run = report,
};
