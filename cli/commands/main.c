/* memprof: chooses a subcommand. */
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "settings/names.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static void print_usage(void) {
  printf("Usage: memprof COMMAND [OPTION]... [ARGUMENT]...\n\n"
         "Runs programs that were compiled with memprof's plugin, and reads their profiles.\n\n"
         "Commands:\n");
  for (const struct command *const *command = commands; *command; command++)
    printf("  %-10s%s\n", (*command)->name, (*command)->brief);
  printf(
      "\n`memprof COMMAND --help` describes a command; `memprof --version` gives the version.\n\n"
      "To begin:\n  memprof-cc -O2 -g app.c -o app\n"
      "  memprof run -- ./app\n  memprof report findings\n");
}

static const struct command *find_command(const char *name) {
  const struct command *similar = NULL;
  for (const struct command *const *command = commands; *command; command++) {
    unsigned distance = edit_distance(slice_of(name), slice_of((*command)->name));
    if (distance == 0)
      return *command;
    if (distance <= 2 && !similar)
      similar = *command;
  }
  if (similar)
    fail("there is no command \"%s\"; did you mean \"%s\"?", name, similar->name);
  fail("there is no command \"%s\"; see `memprof --help`", name);
}

static int dispatch(int argc, char **argv) {
  if (argc < 2)
    fail("a command is needed, such as run or report; see `memprof --help`");
  if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "-V") == 0) {
    puts("memprof " MEMPROF_VERSION);
    return EXIT_SUCCESS;
  }
  if (strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0 && !same_name(argv[1], "help"))
    return find_command(argv[1])->run(argc - 1, argv + 1);
  if (argc > 2)
    return find_command(argv[2])->run(2, (char *[]){argv[2], "--help", NULL});
  print_usage();
  return EXIT_SUCCESS;
}

static void *allocate_json(size_t size) { return must(malloc(size)); }

int main(int argc, char **argv) {
  json_set_alloc_funcs(allocate_json, free);
  int status = dispatch(argc, argv);
  finish_output();
  return status;
}
