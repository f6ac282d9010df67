/* What the wrappers of clang and flang share, since those have one driver. */
#include "wrappers/wrapper.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const char help[] =
    "Usage: %1$s [OPTION]... FILE...\n"
    "Runs %2$s with memprof's plugin. It takes %2$s's options, listed below, and:\n"
    "  --view=source|optimized  Profile the loops as written, or as optimised.\n"
    "  --ignore-list=FILE       Leave out the functions and files that FILE lists.\n"
    "%3$s names the %2$s to run.\n\n";

void pass_settings(const struct arguments *arguments) {
  if (arguments->view)
    setenv("MEMPROF_VIEW", arguments->view, 1);
  if (arguments->ignore_lists)
    setenv("MEMPROF_IGNORE", arguments->ignore_lists, 1);
}

void link_static_runtime(struct words *command, const struct arguments *arguments) {
  if (!arguments->is_static || !arguments->has_input || arguments->makes_no_program)
    return;
  words_add(command, STATIC_RUNTIME_FLAG);
  words_add(command, format("%s/lib/libmemprof.a", installation()));
}

void run_compiler(const struct family *family, struct words *command,
                  const struct arguments *arguments) {
  for (size_t i = 0; i < arguments->for_compiler.count; i++)
    words_add(command, arguments->for_compiler.items[i]);
  if (arguments->wants_help)
    dprintf(STDOUT_FILENO, help, program_invocation_short_name, family->programs[0],
            family->variable);
  execvp(command->items[0], command->items);
  err(EXIT_FAILURE, "cannot run %s", command->items[0]);
}
