/* memprof-cc and memprof-c++: clang with the plugin. A dynamic program needs nothing more, since
 * it opens the runtime itself; a static one has the runtime linked in. */
#include "wrappers/wrapper.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char help[] =
    "Runs clang with memprof's plugin. It takes clang's options, listed below, and:\n"
    "  --view=source|optimized  Profile the loops as written, or as optimised.\n"
    "  --ignore-list=FILE       Leave out the functions and files that FILE lists.\n"
    "MEMPROF_CLANG names the clang to run.\n";

static const struct family clang = {.programs = {"clang"},
                                    .variable = "MEMPROF_CLANG",
                                    .version_option = "--version",
                                    .version_labels = {"clang version "},
                                    .oldest_llvm = OLDEST_LLVM};

int main(int argc, char **argv) {
  (void)argc;
  struct arguments arguments = read_arguments(argv);
  struct compiler compiler = find_compiler(&clang);
  const char *prefix = installation(), *plugin = compiler.plugin;
  if (arguments.view)
    setenv("MEMPROF_VIEW", arguments.view, 1);
  if (arguments.ignore_lists)
    setenv("MEMPROF_IGNORE", arguments.ignore_lists, 1);

  struct words command = {0};
  words_add(&command, compiler.program);
  words_add(&command, "--driver-mode=" DRIVER_MODE);
  /* Configure scripts take any warning for a failure, and most steps use only some of these. */
  words_add(&command, "--start-no-unused-arguments");
  words_add(&command, format("-fpass-plugin=%s", plugin));
  words_add(&command, format("-idirafter%s/include", prefix));
  inform_ccache(&command, &arguments, prefix, plugin);
  if (arguments.is_static && arguments.has_input && !arguments.makes_no_program) {
    /* Instrumented code refers to the runtime only weakly, which pulls nothing from an archive.
     * For --wrap, see static_interposers.c. */
    words_add(&command, "-Wl,--undefined=mprof_attach,--wrap=sigaction,--wrap=signal");
    words_add(&command, "-Xlinker");
    words_add(&command, format("%s/lib/libmemprof.a", prefix));
  }
  words_add(&command, "--end-no-unused-arguments");
  for (size_t i = 0; i < arguments.for_clang.count; i++)
    words_add(&command, arguments.for_clang.items[i]);

  if (arguments.wants_help)
    dprintf(STDOUT_FILENO, "Usage: %s [OPTION]... FILE...\n%s\n", program_invocation_short_name,
            help);
  execvp(command.items[0], command.items);
  err(EXIT_FAILURE, "cannot run %s", command.items[0]);
}
