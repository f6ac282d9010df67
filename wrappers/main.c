/* memprof-cc and memprof-c++: clang with the plugin. A dynamic program needs nothing more, since
 * it opens the runtime itself; a static one has the runtime linked in. */
#include "wrappers/wrapper.h"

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
  pass_settings(&arguments);

  struct words command = {0};
  words_add(&command, compiler.program);
  words_add(&command, "--driver-mode=" DRIVER_MODE);
  /* Configure scripts take any warning for a failure, and most steps use only some of these. */
  words_add(&command, "--start-no-unused-arguments");
  words_add(&command, format("-fpass-plugin=%s", plugin));
  words_add(&command, format("-idirafter%s/include", prefix));
  inform_ccache(&command, &arguments, prefix, plugin);
  link_static_runtime(&command, &arguments);
  words_add(&command, "--end-no-unused-arguments");
  run_compiler(&clang, &command, &arguments);
}
