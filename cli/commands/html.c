/* memprof html: a profile as one page that needs no server and no network. */
#include "cli/commands/commands.h"
#include "cli/folder.h"
#include "cli/html/page.h"
#include "cli/output.h"
#include "cli/views/views.h"

#include <getopt.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FLAG_NO_SOURCE = LONG_ONLY, FLAG_HEADERS };

struct request {
  const char *before, *output;
  struct source_folders folders;
  bool no_source, keeps_headers;
};

static const struct flag *html_flags(void) {
  static const struct flag flags[] = {
      {"before", 'b', "FOLDER", "Compare with this earlier profile."},
      {"source-dir", 'I', "FOLDER", "Look for sources here first. May be repeated."},
      {"no-source", FLAG_NO_SOURCE, NULL, "Leave the text of source files out of the page."},
      HEADERS_FLAG(FLAG_HEADERS),
      {"output", 'o', "PATH",
       "Write here, or with - to stdout. The default is FOLDER/report.html."},
      {0},
  };
  return flags;
}

static struct request read_flags(int argc, char **argv) {
  struct request request = {0};
  for (int key; (key = next_flag(&html_command, argc, argv)) != NO_MORE_FLAGS;) {
    if (key == 'b')
      request.before = optarg;
    else if (key == 'I')
      add_source_folder(&request.folders, optarg);
    else if (key == FLAG_NO_SOURCE)
      request.no_source = true;
    else if (key == FLAG_HEADERS)
      request.keeps_headers = true;
    else
      request.output = optarg;
  }
  return request;
}

/* `path` is a folder or its profile.json. For free(). */
static char *report_beside(const char *path) {
  struct stat status;
  bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
  char *inner = format_string("%s%s", path, is_folder ? "/." : "");
  char *report = format_string("%s/report.html", dirname(inner));
  free(inner);
  return report;
}

static int html(int argc, char **argv) {
  struct request request = read_flags(argc, argv);
  expect_operands(&html_command, argc, argv, 0, 1);
  const char *path = argv[optind] ? argv[optind] : newest_folder();
  struct profile profile = {0}, before = {0};
  int64_t written = load_profile_part(&profile, path, (struct reading){unshown_tables, true});
  if (!request.keeps_headers)
    leave_system_headers(&profile);
  if (request.before)
    load_profile_part(&before, request.before,
                      (struct reading){all_tables_but(BRIEF_TABLES), true});

  char *output = request.output ? must(strdup(request.output)) : report_beside(path);
  redirect_output(output);
  struct excerpt excerpt;
  excerpt_start(&excerpt, &profile);
  print_page(&excerpt);
  if (!request.no_source)
    print_sources(&excerpt.part, &request.folders, written);
  if (request.before)
    print_comparison(&before, request.before, &excerpt);
  finish_output();
  if (!request.output)
    complain("wrote %s", output);

  free(output);
  excerpt_release(&excerpt);
  vector_release(&request.folders.paths);
  profile_release(&before);
  profile_release(&profile);
  return EXIT_SUCCESS;
}

const struct command html_command = {
    .name = "html",
    .operands = "[FOLDER]",
    .brief = "Write a profile as one web page that works offline",
    .description =
        "Writes the profile in FOLDER, by default the newest, as one HTML file with findings, "
        "annotated source, a flame graph, loops, objects and charts. The file holds a copy of "
        "each source file that the profile names.",
    .flags = html_flags,
    .example = "memprof html new --before baseline -o report.html",
    .run = html,
};
