/* memprof-fc: flang with the plugin. */
#include "wrappers/wrapper.h"

/* Before 19 it has too little debug information to name any data. */
static const struct family flang = {.programs = {"flang", "flang-new"},
                                    .variable = "MEMPROF_FLANG",
                                    .version_option = "--version",
                                    .version_labels = {"flang version ", "flang-new version "},
                                    .oldest_llvm = 19};

int main(int argc, char **argv) {
  (void)argc;
  struct arguments arguments = read_arguments(argv);
  struct compiler compiler = find_compiler(&flang);
  pass_settings(&arguments);

  struct words command = {0};
  words_add(&command, compiler.program);
  words_add(&command, format("-fpass-plugin=%s", compiler.plugin));
  /* Flang cannot be told that an argument may go unused. */
  if (!arguments.only_compiles)
    link_static_runtime(&command, &arguments);
  run_compiler(&flang, &command, &arguments);
}
