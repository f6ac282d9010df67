/* memprof-rustc: rustc with the plugin, for cargo's RUSTC or RUSTC_WRAPPER, make and CMake. */
#include "wrappers/rustc.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Runs rustc with memprof's plugin, as in RUSTC=memprof-rustc cargo build --release.\n"
    "It takes rustc's options, listed below, and:\n"
    "  --view=source|optimized  Profile the loops as written, or as optimised.\n"
    "  --ignore-list=FILE       Leave out the functions and files that FILE lists.\n"
    "MEMPROF_RUSTC names the rustc to run.\n";

static const struct family rustc = {.programs = {"rustc"},
                                    .variable = "MEMPROF_RUSTC",
                                    .version_option = "-vV",
                                    .version_labels = {"LLVM version: "},
                                    .oldest_llvm = OLDEST_LLVM};

static bool is_cargo_asking_version(char **argv) {
  return argv[1] && strcmp(argv[1], "-vV") == 0 && !argv[2];
}

/* Cargo builds the tools of an optimised profile as this says. In another profile they cannot be
 * told from the program's crates, and may be the very same. */
static bool only_serves_build_tools(const struct rustc_job *job) {
  return getenv("CARGO_CRATE_NAME") && !job->links && !job->target && !job->is_optimised &&
         job->lacks_assertions && !job->has_debug_info;
}

/* Build scripts try out the compiler, to see what it has. */
static bool is_run_by_build_script(void) {
  return getenv("CARGO_CFG_TARGET_ARCH") && !getenv("CARGO_CRATE_NAME");
}

static void allow_plugins(struct words *command, struct compiler compiler) {
  const char *bootstrap = getenv("RUSTC_BOOTSTRAP");
  if (bootstrap && strcmp(bootstrap, "1") == 0)
    return;
  bool is_unstable = strstr(compiler.version, "-nightly") || strstr(compiler.version, "-dev");
  /* A stable compiler must go on refusing the source's unstable features. */
  if (!is_unstable && !bootstrap)
    words_add(command, "-Zallow-features=");
  setenv("RUSTC_BOOTSTRAP", "1", 1);
}

static void link_runtime(struct words *command, const struct rustc_job *job) {
  if (job->is_static) {
    words_add(command, "-Clink-arg=" STATIC_RUNTIME_FLAG);
    words_add(command, format("-Clink-arg=%s/lib/libmemprof.a", installation()));
    words_add(command, "-Clink-args=-Wl,-Bstatic,--start-group -lc -lgcc -lgcc_eh -Wl,--end-group");
    return;
  }
  /* See pass/prepare/RustRuntime.h. */
  setenv("MPROF_WRAPS_ALLOCATOR", "1", 1);
  words_add(command, "-Clink-arg=-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,"
                     "--wrap=posix_memalign,--wrap=free");
}

/* These come last, and so override the build's own. */
static void instrument(struct words *command, struct compiler compiler,
                       const struct rustc_job *job) {
  allow_plugins(command, compiler);
  words_add(command, format("-Zllvm-plugins=%s", compiler.plugin));
  /* The plugin must see each function once, when the optimiser has finished with it. With several
   * units or LTO, vectorising and much inlining would come after it. */
  words_add(command, "-Ccodegen-units=1");
  words_add(command, "-Clto=off");
  words_add(command, "-Clinker-plugin-lto=no");
  words_add(command, "-Cembed-bitcode=no");
  /* Instances of generic functions that came with the standard library would not be seen. */
  words_add(command, "-Zshare-generics=no");
  if (!job->has_full_debug_info)
    words_add(command, "-Cdebuginfo=2");
  /* The runtime finds static variables by their symbols. */
  if (job->strips_symbols)
    words_add(command, "-Cstrip=debuginfo");
  /* Only these names tell apart the instances of a generic function, and a function's closures. */
  if (!job->chooses_mangling)
    words_add(command, "-Csymbol-mangling-version=v0");
  if (job->links)
    link_runtime(command, job);
}

/* It may have a suffix, as rustc-1.85 does, but so may a source file. */
static bool names_rustc(const char *path) {
  const char *name = basename(path), suffixed[] = "rustc-";
  return strcmp(name, "rustc") == 0 ||
         (strncmp(name, suffixed, strlen(suffixed)) == 0 && !strstr(name, ".rs"));
}

int main(int argc, char **argv) {
  /* As a RUSTC_WRAPPER, it is given the compiler first. */
  bool wraps_itself = argc > 1 && strcmp(basename(argv[1]), "memprof-rustc") == 0;
  if (argc > 1 && names_rustc(argv[1]))
    setenv(rustc.variable, *++argv, 1);
  argv += wraps_itself;
  struct arguments arguments = read_arguments(argv);
  struct compiler compiler = find_compiler(&rustc);
  /* Cargo keeps apart what compilers of different versions have built. */
  if (is_cargo_asking_version(argv) && !is_run_by_build_script())
    return printf("%smemprof: %s\n", compiler.version, MEMPROF_VERSION) < 0;
  pass_settings(&arguments);

  struct words command = {0};
  words_add(&command, compiler.program);
  for (size_t i = 0; i < arguments.for_compiler.count; i++)
    words_add(&command, arguments.for_compiler.items[i]);
  struct rustc_job job = read_rustc_job(command.items + 1);
  bool is_supported = !job.target || strcmp(job.target, "x86_64-unknown-linux-gnu") == 0;
  bool makes_code = job.makes_code && arguments.has_input && !is_run_by_build_script();
  if (makes_code && !is_supported)
    warnx("code for %s is not instrumented; only x86_64-unknown-linux-gnu is", job.target);
  else if (makes_code && job.is_build_tool)
    words_add(&command, format("-Clink-arg=%s/lib/memprof/dormant.o", installation()));
  else if (makes_code && !only_serves_build_tools(&job))
    instrument(&command, compiler, &job);

  if (arguments.wants_help)
    dprintf(STDOUT_FILENO, "Usage: %s [OPTION]... FILE\n%s\n", program_invocation_short_name, help);
  execvp(command.items[0], command.items);
  err(EXIT_FAILURE, "cannot run %s", command.items[0]);
}
