/* memprof run: sets the runtime's variables from flags, and starts the program. */
#include "cli/commands/commands.h"
#include "cli/launch.h"
#include "cli/output.h"
#include "settings/settings.h"

#include <errno.h>
#include <getopt.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PREFIX "MEMPROF_"
#define RUNTIME "libmemprof.so"

static const struct variable {
  const char *type, *name, *usual, *help;
} variables[] = {
#define SETTING(type, field, variable, usual, help) {#type, variable, usual, help},
#include "settings/settings.def"
#undef SETTING
};

enum { VARIABLE_COUNT = COUNT_OF(variables), FLAG_NO_PRELOAD = LONG_ONLY + VARIABLE_COUNT };

static const char *value_name(const char *type) {
  static const char *const names[][2] = {{"flag", "[=0|1]"},      {"analyses", "LIST"},
                                         {"cpu", "NAME"},         {"level", "SIZE,WAYS,LINE"},
                                         {"unit", "BYTES"},       {"size", "BYTES"},
                                         {"count", "N"},          {"prefetch", "off|stream"},
                                         {"threads", "all|main"}, {"tlb", "ENTRIES,WAYS,..."}};
  for (size_t index = 0; index < COUNT_OF(names); index++)
    if (strcmp(type, names[index][0]) == 0)
      return names[index][1];
  return "TEXT";
}

static int key_of(int index) {
  return strcmp(variables[index].name, PREFIX "OUT") == 0 ? 'o' : LONG_ONLY + index;
}

/* MEMPROF_TOP_CHUNKS is --top-chunks. */
static struct flag flag_of(int index) {
  const struct variable *variable = &variables[index];
  char *name = format_string("%s", variable->name + strlen(PREFIX));
  for (char *letter = name; *letter; letter++)
    *letter = (char)(*letter == '_' ? '-' : to_lower(*letter));
  return (struct flag){name, key_of(index), value_name(variable->type),
                       format_string("%s (%s%s%s)", variable->help, variable->name,
                                     *variable->usual ? ", default " : "", variable->usual)};
}

static const struct flag *run_flags(void) {
  static struct flag flags[VARIABLE_COUNT + 2];
  for (int index = 0; index < VARIABLE_COUNT && !flags[index].name; index++)
    flags[index] = flag_of(index);
  flags[VARIABLE_COUNT] = (struct flag){"no-preload", FLAG_NO_PRELOAD, NULL,
                                        "Let the program load the runtime itself."};
  return flags;
}

static void list_analyses(topic_printer *print) {
#define ANALYSIS(identifier, name, in_all, needs, answers) print(#name, answers);
#include "settings/analyses.def"
#undef ANALYSIS
  print("all", "All of those but order and trace.");
  print("none", "Nothing is measured or written.");
}

static void set_variable(const char *name, const char *value) {
  if (setenv(name, value, true) != 0)
    fail("cannot set %s: %s", name, strerror(errno));
}

/* Behind what is there, since a sanitizer's runtime must come first. */
static void append_to_variable(const char *name, const char *value) {
  const char *old = getenv(name);
  char *joined = old && *old ? format_string("%s:%s", old, value) : format_string("%s", value);
  set_variable(name, joined);
  free(joined);
}

/* AddressSanitizer's shared runtime insists on being the first library, lest another take its
 * calls away. Ours passes them on. */
static void allow_preloading_before_asan(void) {
  const char *old = getenv("ASAN_OPTIONS");
  char *options = format_string("verify_asan_link_order=0%s%s", old ? ":" : "", old ? old : "");
  set_variable("ASAN_OPTIONS", options);
  free(options);
}

static void preload_runtime(void) {
  char *self = realpath("/proc/self/exe", NULL);
  if (!self)
    fail("cannot find /proc/self/exe: %s", strerror(errno));
  char *folder = format_string("%s/lib", dirname(dirname(self)));
  char *runtime = format_string("%s/" RUNTIME, folder);
  if (access(runtime, R_OK) != 0)
    fail("cannot read the runtime %s: %s", runtime, strerror(errno));
  if (strpbrk(folder, ":;"))
    fail("cannot preload from %s, which has a colon or a semicolon; use --no-preload", folder);
  /* Spaces separate the entries of LD_PRELOAD, but not those of the search path. */
  bool has_space = strchr(folder, ' ');
  if (has_space)
    append_to_variable("LD_LIBRARY_PATH", folder);
  append_to_variable("LD_PRELOAD", has_space ? RUNTIME : runtime);
  allow_preloading_before_asan();
  free(runtime);
  free(folder);
  free(self);
}

/* If this run writes no profile, an earlier one must not pass for it. The runtime deletes the file
 * when it takes the folder. */
static void set_profile_aside(const char *folder) {
  char *profile = format_string("%s/profile.json", folder);
  char *aside = format_string("%s.old", profile);
  rename(profile, aside);
  free(aside);
  free(profile);
}

/* Warnings are left to the runtime, which would repeat them. */
static void prepare_settings(void) {
  struct settings settings;
  struct text messages = {0};
  if (!settings_read(&settings, environ, &messages)) {
    fputs(text_string(&messages), stderr);
    exit(STATUS_TROUBLE);
  }
  if (settings.analyses)
    set_profile_aside(settings.out);
  settings_release(&settings);
  text_release(&messages);
}

static int run(int argc, char **argv) {
  bool preload = true;
  for (int key; (key = next_flag(&run_command, argc, argv)) != NO_MORE_FLAGS;) {
    preload &= key != FLAG_NO_PRELOAD;
    for (int index = 0; index < VARIABLE_COUNT; index++)
      if (key == key_of(index))
        set_variable(variables[index].name, optarg ? optarg : "1");
  }
  expect_operands(&run_command, argc, argv, 1, argc);
  prepare_settings();
  if (preload)
    preload_runtime();
  return launch(argv + optind);
}

const struct command run_command = {
    .name = "run",
    .operands = "[--] PROGRAM [ARGUMENT]...",
    .brief = "Run an instrumented program",
    .description = "Runs a program that was compiled with memprof-cc or with the plugin; one that "
                   "was not leaves no profile, and gets a message. Each option sets an environment "
                   "variable. The "
                   "runtime is preloaded, so that it also sees the allocations and system calls of "
                   "libraries that were not rebuilt. The exit status is the program's.",
    .flags = run_flags,
    .topic_heading = "Analyses",
    .topics = list_analyses,
    .example = "memprof run --analyses=all --ll=8M,16,64 -- ./app input.txt",
    .flags_come_first = true,
    .run = run,
};
