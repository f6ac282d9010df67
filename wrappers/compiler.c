/* Finds a clang of the release that the plugin was built for. Any other would fail to load the
 * plugin with an obscure message, or crash. */
#include "wrappers/wrapper.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define RELEASE BUILT_FOR_MAJOR "." BUILT_FOR_MINOR

/* Set for a compiler that is asked for its version, in case that is a wrapper again. */
static const char asking[] = "MPROF_ASKING_VERSION";

/* The first line that `compiler --version` prints; empty if it cannot be run. */
static const char *ask_version(const char *compiler) {
  int ends[2];
  pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0)
    err(EXIT_FAILURE, "cannot run %s", compiler);
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    setenv(asking, "1", 1);
    execlp(compiler, compiler, "--version", NULL);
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
  answer[strcspn(answer, "\n")] = 0;
  return answer;
}

static bool is_our_release(const char *version) {
  return strstr(version, "clang version " RELEASE ".");
}

const char *find_compiler(void) {
  if (getenv(asking))
    exit(EXIT_FAILURE);

  const char *chosen = getenv("MEMPROF_CLANG");
  if (chosen && *chosen) {
    const char *version = ask_version(chosen);
    if (!*version)
      errx(EXIT_FAILURE, "MEMPROF_CLANG is '%s', which cannot be run as clang", chosen);
    if (!is_our_release(version))
      errx(EXIT_FAILURE, "this memprof was built for clang %s, but MEMPROF_CLANG (%s) is '%s'",
           RELEASE, chosen, version);
    return chosen;
  }

  static const char *const usual[] = {BUILT_FOR_CLANG, ("clang-" BUILT_FOR_MAJOR), "clang"};
  for (size_t i = 0; i < sizeof usual / sizeof *usual; i++)
    if (is_our_release(ask_version(usual[i])))
      return usual[i];
  errx(EXIT_FAILURE,
       "this memprof was built for clang %s, and there is none on PATH; install it, name it in "
       "MEMPROF_CLANG, or build memprof for your clang",
       RELEASE);
}
