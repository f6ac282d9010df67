/* memprof annotate: source files, with each line's costs, verdicts and findings beside it. */
#include "cli/commands/commands.h"
#include "cli/folder.h"
#include "cli/output.h"
#include "cli/select.h"
#include "cli/source.h"
#include "report/figures.h"
#include "report/layout.h"
#include "support/paths.h"
#include "support/sort.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FLAG_SHOW = LONG_ONLY, FLAG_HEADERS };
enum { USUAL_CONTEXT = 3, TAB_STOP = 8, HOT_PERCENT = 10 };

struct annotating {
  struct profile profile;
  int64_t written;
  struct source_folders folders;
  struct measure measure, shown;
  struct costs totals;
  uint64_t context;
  double threshold;
  char **names; /* of the files that were asked for; ends with NULL */
};

/* One file's costs, in a profile of their own: a line's `place` is its number. */
struct listing {
  string_id file;
  struct profile lines;
  uint64_t last_line; /* that has a cost */
};

static uint64_t total_of(const struct annotating *annotating) {
  return measure_of(annotating->measure, &annotating->totals);
}

static int width_of(const struct annotating *annotating, int cost) {
  return (int)max_u64(strlen(figure_count(annotating->totals.of[cost]).text),
                      strlen(cost_names[cost]));
}

/* The headings if `costs` is NULL. */
static void print_costs(const struct annotating *annotating, const struct costs *costs) {
  uint64_t weight = costs ? measure_of(annotating->measure, costs) : 0;
  if (costs)
    printf("%7s", weight ? figure_percent(weight, total_of(annotating), 1).text : "");
  else
    printf("%7s", "share");
  for (uint64_t rest = annotating->shown.costs; rest; rest &= rest - 1) {
    int cost = __builtin_ctzll(rest), width = width_of(annotating, cost);
    if (costs)
      printf(" %*s", width, costs->of[cost] ? figure_count(costs->of[cost]).text : ".");
    else
      printf(" %*s", width, cost_names[cost]);
  }
}

static void print_source_line(const char *start, const char *end) {
  char *line = allocate((size_t)(end - start) + 1, TAB_STOP);
  size_t length = 0;
  while (end > start && end[-1] && strchr(" \t\r", end[-1]))
    end--;
  for (; start < end; start++) {
    do
      line[length++] = (char)(*start && *start != '\t' ? *start : ' ');
    while (*start == '\t' && length % TAB_STOP);
  }
  fputs(length ? "  " : "", stdout);
  print_printable(line);
  free(line);
}

static void print_remark(const struct annotating *annotating, const char *head, const char *tail) {
  int indent = 7 + 1 + 6;
  for (uint64_t rest = annotating->shown.costs; rest; rest &= rest - 1)
    indent += 1 + width_of(annotating, __builtin_ctzll(rest));
  printf("%*s  %s^ ", indent, "", style(STYLE_YELLOW));
  print_printable(head);
  fputs(*tail ? ": " : "", stdout);
  print_printable(tail);
  printf("%s\n", style(STYLE_PLAIN));
}

static void print_remarks(const struct annotating *annotating, string_id file, uint64_t line) {
  const struct profile *profile = &annotating->profile;
  for (row_id id = 1; id <= profile_verdict_count(profile); id++) {
    const struct verdict_row *verdict = profile_verdict(profile, id);
    const struct loop_row *loop = profile_loop(profile, verdict->loop);
    if (loop->line == line && loop->file == file && loop_verdict(profile, verdict->loop) == id)
      print_remark(annotating, verdict_name(verdict->verdict),
                   profile_string(profile, verdict->reason ? verdict->reason : verdict->pragma));
  }
  for (row_id id = 1; id <= profile_finding_count(profile); id++) {
    const struct finding_row *finding = profile_finding(profile, id);
    const struct place_row *place = profile_place(profile, finding->place);
    if (place->line == line && place->file == file)
      print_remark(annotating, profile_string(profile, finding->title),
                   profile_string(profile, finding->advice));
  }
}

static const struct costs *costs_at(const struct listing *listing, uint64_t line) {
  row_id id = profile_find_line(&listing->lines, (struct line_row){.place = line});
  return &profile_line(&listing->lines, id)->self;
}

static void print_line(const struct annotating *annotating, const struct listing *listing,
                       uint64_t number, const char *start, const char *end) {
  struct costs costs = *costs_at(listing, number);
  uint64_t weight = measure_of(annotating->measure, &costs);
  bool is_hot = weight && weight >= total_of(annotating) / (100 / HOT_PERCENT);
  fputs(is_hot ? style(STYLE_RED) : "", stdout);
  print_costs(annotating, &costs);
  printf(" %6" PRIu64, number);
  print_source_line(start, end);
  printf("%s\n", is_hot ? style(STYLE_PLAIN) : "");
  print_remarks(annotating, listing->file, number);
}

static bool reaches_threshold(const struct annotating *annotating, uint64_t weight) {
  return weight && 100 * (double)weight >= annotating->threshold * (double)total_of(annotating);
}

/* For each line from 1, whether it is near one that reaches the threshold. */
static bool *choose_lines(const struct annotating *annotating, const struct listing *listing,
                          uint64_t count) {
  bool *chosen = allocate(count + 1, sizeof *chosen);
  uint64_t context = min_u64(annotating->context, count), next = 1;
  for (uint64_t line = 1; line <= count; line++) {
    const struct costs *costs = costs_at(listing, line);
    if (annotating->threshold
            ? !reaches_threshold(annotating, measure_of(annotating->measure, costs))
            : !measure_of(annotating->shown, costs))
      continue;
    for (next = max_u64(next, line - min_u64(line, context));
         next <= min_u64(line + context, count);)
      chosen[next++] = true;
  }
  return chosen;
}

static void print_listing(const struct annotating *annotating, const struct listing *listing,
                          const struct text *contents) {
  const char *start = text_string(contents), *end = start + text_size(contents);
  uint64_t count = end > start && end[-1] != '\n';
  for (const char *at = start; at < end; at++)
    count += *at == '\n';
  bool *chosen = choose_lines(annotating, listing, count), any = false;
  print_costs(annotating, NULL);
  printf(" %6s\n", "line");
  for (uint64_t line = 1; line <= count; line++) {
    const char *newline = memchr(start, '\n', (size_t)(end - start));
    if (chosen[line] && any && !chosen[line - 1])
      printf("%s%7s%s\n", style(STYLE_DIM), "...", style(STYLE_PLAIN));
    if (chosen[line])
      print_line(annotating, listing, line, start, newline ? newline : end);
    any |= chosen[line];
    start = newline ? newline + 1 : end;
  }
  free(chosen);
  if (!any)
    puts("No single line reaches the threshold.");
  if (measure_of(annotating->shown, costs_at(listing, 0))) {
    print_costs(annotating, costs_at(listing, 0));
    puts("         (code without a line)");
  }
  if (listing->last_line > count)
    printf("The profile has costs up to line %" PRIu64
           ", so this is not the file that was compiled.\n",
           listing->last_line);
}

static void annotate_file(const struct annotating *annotating, struct ranked file) {
  const struct profile *profile = &annotating->profile;
  const char *path = profile_string(profile, file.id);
  printf("%s", style(STYLE_BOLD));
  print_printable(path);
  printf(": %s of %s%s\n", figure_percent(file.weight, total_of(annotating), 1).text,
         annotating->measure.name, style(STYLE_PLAIN));
  struct source source;
  if (!read_source(path, &annotating->folders, &source)) {
    puts("Cannot read this file; --source-dir says where to look.");
    return;
  }
  if (source.modified > annotating->written)
    puts("This file is newer than the profile, so its lines may have moved.");
  struct listing listing = {.file = file.id};
  for (row_id id = 1; id <= profile_line_count(profile); id++) {
    const struct line_row *line = profile_line(profile, id);
    const struct place_row *place = profile_place(profile, line->place);
    if (place->file != file.id)
      continue;
    listing.last_line = max_u64(listing.last_line, place->line);
    if (!profile_add_line(&listing.lines, (struct line_row){place->line, line->self}))
      fail("out of memory");
  }
  print_listing(annotating, &listing, &source.contents);
  profile_release(&listing.lines);
  text_release(&source.contents);
}

/* A name is a file's whole path, or the end of it. */
static bool names_file(const char *name, const char *path) {
  while (strncmp(name, "./", 2) == 0 || strncmp(name, "../", 3) == 0)
    name = strchr(name, '/') + 1;
  if (strlen(name) > strlen(path))
    return false;
  const char *tail = path + strlen(path) - strlen(name);
  return strcmp(tail, name) == 0 && (tail == path || tail[-1] == '/');
}

/* Lists every file that has a line, costliest first, and returns their number. */
static size_t rank_files(const struct annotating *annotating, struct ranked *files) {
  const struct profile *profile = &annotating->profile;
  for (row_id id = 1; id <= profile_line_count(profile); id++) {
    const struct line_row *line = profile_line(profile, id);
    const struct place_row *place = profile_place(profile, line->place);
    files[place->file].weight += measure_of(annotating->measure, &line->self);
    if (place->line)
      files[place->file].id = place->file;
  }
  size_t count = 0;
  for (string_id id = 1; id <= profile->strings.rows.count; id++)
    if (files[id].id)
      files[count++] = files[id];
  sort_ranked(files, count);
  return count;
}

static void annotate_files(const struct annotating *annotating) {
  const struct profile *profile = &annotating->profile;
  struct ranked *files = allocate(profile->strings.rows.count + 1, sizeof *files);
  size_t count = rank_files(annotating, files), printed = 0;
  if (!count)
    fail("the profile has no source lines; compile with -g");
  for (char **name = annotating->names; *name; name++) {
    size_t before = printed;
    for (size_t index = 0; index < count; index++) {
      if (names_file(*name, profile_string(profile, files[index].id))) {
        fputs(printed++ ? "\n" : "", stdout);
        annotate_file(annotating, files[index]);
      }
    }
    if (printed == before)
      fail("the profile has no costs in a file called %s", *name);
  }
  for (;
       !*annotating->names && printed < count &&
       (!printed || !annotating->threshold || reaches_threshold(annotating, files[printed].weight));
       printed++) {
    fputs(printed ? "\n" : "", stdout);
    annotate_file(annotating, files[printed]);
  }
  if (profile_verdict_count(profile))
    puts("\n" VERDICT_CAVEAT);
  free(files);
}

static const struct flag *annotate_flags(void) {
  static const struct flag flags[] = {
      {"event", 'e', "EVENTS",
       "What shares are of, such as DLmr+DLmw. By default, the misses of the first data level."},
      {"show", FLAG_SHOW, "EVENTS", "The columns, separated by commas."},
      {"threshold", 't', "PERCENT",
       "Show lines with at least this share. The default is 0.1, or 0 when files are named."},
      {"context", 'C', "N", "Show N lines around each. The default is 3."},
      {"source-dir", 'I', "FOLDER", "Look for sources here first. May be repeated."},
      HEADERS_FLAG(FLAG_HEADERS),
      {"output", 'o', "PATH", "Write to a file."},
      {0},
  };
  return flags;
}

/* Tells the first operand from a source file. */
static bool is_profile(const char *path) {
  struct stat status;
  const char *extension = strrchr(base_name(path), '.');
  if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
    return true;
  return !extension || strcmp(extension, ".json") == 0 || is_digit(extension[1]);
}

static int annotate(int argc, char **argv) {
  struct annotating annotating = {.context = USUAL_CONTEXT};
  const char *events = NULL, *shown = NULL, *threshold = NULL, *output = NULL;
  bool keeps_headers = false;
  for (int key; (key = next_flag(&annotate_command, argc, argv)) != NO_MORE_FLAGS;) {
    if (key == 'e')
      events = optarg;
    else if (key == FLAG_SHOW)
      shown = optarg;
    else if (key == FLAG_HEADERS)
      keeps_headers = true;
    else if (key == 't')
      threshold = optarg;
    else if (key == 'C')
      annotating.context = parse_count("--context", optarg);
    else if (key == 'I')
      add_source_folder(&annotating.folders, optarg);
    else
      output = optarg;
  }
  struct profile *profile = &annotating.profile;
  const char *folder = argv[optind] && is_profile(argv[optind]) ? argv[optind++] : NULL;
  annotating.names = argv + optind;
  if (threshold || !*annotating.names)
    annotating.threshold = parse_percent("--threshold", threshold ? threshold : "0.1");
  annotating.written = load_profile(profile, folder);
  if (!keeps_headers)
    leave_system_headers(profile);
  annotating.totals = profile_totals(profile);
  annotating.measure = parse_measure(profile, events, usual_measure(profile));
  annotating.shown = parse_measure(
      profile, shown,
      (struct measure){"", (USUAL_EVENTS | annotating.measure.costs) & profile->measured});
  redirect_output(output);
  annotate_files(&annotating);
  vector_release(&annotating.folders.paths);
  profile_release(profile);
  return EXIT_SUCCESS;
}

const struct command annotate_command = {
    .name = "annotate",
    .operands = "[FOLDER] [FILE]...",
    .brief = "Print source files with the costs of each line",
    .description =
        "Prints the source lines that cost most in the profile in FOLDER, by default the "
        "newest, with each loop's verdict and each finding below its line. A FILE is "
        "the end of a path, such as list.c.",
    .flags = annotate_flags,
    .example = "memprof annotate list.c --show Dr,D1mr --context 10",
    .run = annotate,
};
