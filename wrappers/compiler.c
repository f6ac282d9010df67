/* Finds a compiler, and the plugin for its release of LLVM. With any other plugin it would fail
 * with an obscure message, or crash. */
#include "wrappers/wrapper.h"

#include <err.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The LLVMs that there are plugins for, that of the default clang first. */
static const struct llvm {
  int major;
  const char *tools;
} built_for[] = {BUILT_FOR};

enum { PLUGINS = sizeof built_for / sizeof *built_for };

/* Set for a compiler that is asked for its version, in case that is a wrapper again. */
static const char asking[] = "MPROF_ASKING_VERSION";

const char *installation(void) {
  char *self = realpath("/proc/self/exe", NULL);
  if (!self)
    err(EXIT_FAILURE, "cannot find /proc/self/exe");
  return dirname(dirname(self));
}

/* What a program prints when asked for its version; empty if it cannot be run. */
static char *ask_version(const struct family *family, const char *program) {
  int ends[2];
  pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0)
    err(EXIT_FAILURE, "cannot run %s", program);
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    setenv(asking, "1", 1);
    execlp(program, program, family->version_option, NULL);
    _exit(EXIT_FAILURE);
  }
  close(ends[1]);

  static char answer[4096];
  size_t size = 0;
  for (ssize_t more; (more = read(ends[0], answer + size, sizeof answer - 1 - size)) > 0;)
    size += (size_t)more;
  close(ends[0]);
  waitpid(child, NULL, 0);
  answer[size] = 0;
  return answer;
}

/* 0 if the answer is not that of the family. */
static int llvm_in(const struct family *family, const char *answer) {
  for (const char *const *label = family->version_labels; *label; label++) {
    const char *found = strstr(answer, *label);
    if (found)
      return (int)strtol(found + strlen(*label), NULL, 10);
  }
  return 0;
}

static struct compiler examine(const struct family *family, const char *program) {
  struct compiler compiler = {.program = program,
                              .version = format("%s", ask_version(family, program))};
  compiler.llvm = llvm_in(family, compiler.version);
  for (int index = 0; index < PLUGINS; index++)
    if (built_for[index].major == compiler.llvm)
      compiler.plugin = format("%s/lib/memprof-%d.so", installation(), compiler.llvm);
  return compiler;
}

static bool can_serve(const struct family *family, int llvm) {
  return llvm >= family->oldest_llvm && llvm <= NEWEST_LLVM;
}

static struct compiler accept(const struct family *family, struct compiler compiler) {
  if (!can_serve(family, compiler.llvm))
    errx(EXIT_FAILURE, "%s uses LLVM %d, but memprof needs a %s with LLVM %d to %d",
         compiler.program, compiler.llvm, family->programs[0], family->oldest_llvm, NEWEST_LLVM);
  if (!compiler.plugin)
    errx(EXIT_FAILURE,
         "%s uses LLVM %d, for which this memprof has no plugin: install llvm-%d-dev, and build "
         "memprof again",
         compiler.program, compiler.llvm, compiler.llvm);
  if (access(compiler.plugin, R_OK) != 0)
    err(EXIT_FAILURE, "cannot read the plugin %s", compiler.plugin);
  return compiler;
}

static struct compiler named_compiler(const struct family *family, const char *program) {
  struct compiler compiler = examine(family, program);
  if (compiler.llvm)
    return accept(family, compiler);
  char *answer = ask_version(family, program);
  if (!*answer)
    errx(EXIT_FAILURE, "%s is '%s', which cannot be run as %s", family->variable, program,
         family->programs[0]);
  errx(EXIT_FAILURE, "%s (%s) is '%s', which is not %s", family->variable, program,
       strsep(&answer, "\n"), family->programs[0]);
}

/* In order of preference. */
static struct words usual_programs(const struct family *family) {
  struct words programs = {0};
  for (int index = 0; index < PLUGINS; index++)
    for (const char *const *name = family->programs; *name; name++) {
      words_add(&programs, format("%s/%s", built_for[index].tools, *name));
      words_add(&programs, format("%s-%d", *name, built_for[index].major));
    }
  for (const char *const *name = family->programs; *name; name++) {
    words_add(&programs, *name);
    for (int llvm = NEWEST_LLVM; llvm >= family->oldest_llvm; llvm--)
      words_add(&programs, format("%s-%d", *name, llvm));
  }
  return programs;
}

struct compiler find_compiler(const struct family *family) {
  if (getenv(asking))
    exit(EXIT_FAILURE);
  const char *named = getenv(family->variable);
  if (named && *named)
    return named_compiler(family, named);

  struct compiler best = {0};
  struct words programs = usual_programs(family);
  for (size_t index = 0; index < programs.count; index++) {
    struct compiler each = examine(family, programs.items[index]);
    if (each.plugin && can_serve(family, each.llvm))
      return accept(family, each);
    if (each.llvm && !can_serve(family, best.llvm))
      best = each;
  }
  if (best.llvm)
    return accept(family, best);

  const char *name = family->programs[0];
  for (int index = 0; index < PLUGINS; index++)
    if (can_serve(family, built_for[index].major))
      errx(EXIT_FAILURE, "there is no %s on PATH: install one with LLVM %d, or name it in %s", name,
           built_for[index].major, family->variable);
  errx(EXIT_FAILURE,
       "there is no %s on PATH: install one, and llvm-%d-dev, and build memprof again", name,
       NEWEST_LLVM);
}
