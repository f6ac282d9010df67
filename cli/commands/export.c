/* memprof export: the profile in other tools' formats. */
#include "cli/commands/commands.h"
#include "cli/commands/dot.h"
#include "cli/commands/pprof.h"
#include "cli/folder.h"
#include "cli/output.h"
#include "cli/tree.h"
#include "report/files.h"
#include "report/layout.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum export_format { EXPORT_CACHEGRIND, EXPORT_CALLGRIND, EXPORT_DOT, EXPORT_FOLDED, EXPORT_PPROF };
enum { USUAL_NODES = 60 };

static void add_name_line(struct text *out, const char *key, const char *name) {
  text_add(out, key);
  layout_printable(out, *name ? name : "???");
  text_add(out, "\n");
}

/* The cg_annotate of Valgrind 3.21 and later takes only these kinds of line, in this order. */
static void write_cachegrind(struct text *out, const struct profile *profile) {
  write_descriptions(out, profile);
  write_event_names(out, profile);
  struct place_row last = {0};
  for (row_id id = 1; id <= profile_line_count(profile); id++) {
    const struct line_row *line = profile_line(profile, id);
    const struct place_row place = *profile_place(profile, line->place);
    if (id == 1 || place.file != last.file || place.function != last.function) {
      add_name_line(out, "fl=", profile_string(profile, place.file));
      add_name_line(
          out, "fn=", profile_string(profile, profile_function(profile, place.function)->name));
    }
    text_format(out, "%" PRIu64, place.line);
    write_cost_line(out, profile->measured, &line->self);
    last = place;
  }
  struct costs totals = profile_totals(profile);
  text_add(out, "summary:");
  write_cost_line(out, profile->measured, &totals);
}

struct folding {
  const struct profile *profile;
  struct measure measure;
  struct text path; /* each frame is followed by a semicolon */
};

/* flamegraph.pl would take the 0 of "thread 0" for the count of an earlier profile. */
static void join_final_number(char *name) {
  char *space = strrchr(name, ' ');
  if (space && !space[1 + strspn(space + 1, "0123456789.")])
    *space = '_';
}

static void fold_node(size_t id, size_t depth, bool leaving, void *context) {
  (void)depth;
  struct folding *folding = context;
  struct text *path = &folding->path;
  if (leaving) {
    const char *start = text_string(path), *end = memrchr(start, ';', text_size(path) - 1);
    path->bytes.count = end ? (size_t)(end - start) + 1 : 0;
    return;
  }
  char *name = node_name(folding->profile, id);
  for (char *semicolon = name; (semicolon = strchr(semicolon, ';'));)
    *semicolon = ':';
  join_final_number(name);
  layout_printable(path, name);
  free(name);
  uint64_t cost = measure_of(folding->measure, &profile_node(folding->profile, id)->self);
  if (cost)
    printf("%.*s %" PRIu64 "\n", (int)text_size(path), text_string(path), cost);
  text_add(path, ";");
  if (path->truncated)
    fail("out of memory");
}

static void print_folded(const struct profile *profile, struct measure measure) {
  struct folding folding = {.profile = profile, .measure = measure};
  walk_nodes(profile, fold_node, &folding);
  text_release(&folding.path);
}

static const struct flag *export_flags(void) {
  static const struct flag flags[] = {
      {"output", 'o', "PATH", "Write to a file."},
      {"event", 'e', "EVENTS",
       "For dot, folded and pprof: what to weigh by, such as D1mr+D1mw. The default is Ir."},
      {"top", 'n', "N", "For dot: draw the N costliest nodes, or with 0 all. The default is 60."},
      {"threshold", 't', "PERCENT", "For dot: leave out nodes below this share."},
      {0},
  };
  return flags;
}

static void list_formats(topic_printer *print) {
  print("cachegrind", "Costs by line, for the old and the new cg_annotate.");
  print("callgrind", "With calls too, for KCachegrind; the same as a run's callgrind.out.");
  print("dot", "The tree of calls and loops with its dependences, for Graphviz.");
  print("folded", "A line for each path of the tree, for flame graphs.");
  print("pprof", "Every event by line and call stack, for pprof.");
}

static int export(int argc, char **argv) {
  const char *output = NULL, *events = NULL;
  struct selection selection = {.top = USUAL_NODES};
  for (int key; (key = next_flag(&export_command, argc, argv)) != NO_MORE_FLAGS;) {
    if (key == 'o')
      output = optarg;
    else if (key == 'e')
      events = optarg;
    else if (key == 'n')
      selection.top = parse_count("--top", optarg);
    else
      selection.threshold = parse_percent("--threshold", optarg);
  }
  expect_operands(&export_command, argc, argv, 1, 2);
  enum export_format format =
      choose("the format", argv[optind],
             (const char *[]){"cachegrind", "callgrind", "dot", "folded", "pprof", NULL});
  struct profile profile = {0};
  load_profile(&profile, argv[optind + 1]);
  struct measure measure = parse_measure(&profile, events, (struct measure){"Ir", 1 << COST_IR});
  redirect_output(output);
  struct text text = {0};
  if (format == EXPORT_DOT)
    print_dot(&profile, measure, selection);
  else if (format == EXPORT_FOLDED)
    print_folded(&profile, measure);
  else if (format == EXPORT_PPROF)
    print_pprof(&profile, measure);
  else
    (format == EXPORT_CACHEGRIND ? write_cachegrind : write_callgrind)(&text, &profile);
  print_text(&text);
  profile_release(&profile);
  return EXIT_SUCCESS;
}

const struct command export_command = {
    .name = "export",
    .operands = "FORMAT [FOLDER]",
    .brief = "Convert a profile for cg_annotate, pprof, Graphviz or a flame graph",
    .description = "Writes the profile in FOLDER, by default the newest, in another tool's format.",
    .flags = export_flags,
    .topic_heading = "Formats",
    .topics = list_formats,
    .example = "memprof export dot -o tree.dot && dot -Tsvg tree.dot -o tree.svg",
    .run = export,
};
