#include "cli/launch.h"

#include "cli/output.h"
#include "settings/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PADDING_VARIABLE "MPROF_PADDING"

/* As in the shell. */
enum { STATUS_NOT_EXECUTABLE = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNALLED = 128 };

/* The file that execvp would run, for free(). */
static char *find_program(const char *name) {
  const char *folders = strchr(name, '/') ? NULL : getenv("PATH");
  while (folders) {
    int length = (int)strcspn(folders, ":");
    char *path = format_string("%.*s%s%s", length, folders, length ? "/" : "", name);
    if (access(path, X_OK) == 0)
      return path;
    free(path);
    folders = folders[length] ? folders + length + 1 : NULL;
  }
  return format_string("%s", name);
}

/* Each instrumented module looks for the runtime's entry point by name. */
static bool is_instrumented(const char *path) {
  static const char entry[] = "mprof_attach";
  int file = open(path, O_RDONLY | O_NONBLOCK);
  if (file < 0)
    return false;
  struct stat status;
  size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
  void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (bytes == MAP_FAILED)
    return false;
  bool is_found = memmem(bytes, size, entry, sizeof entry);
  munmap(bytes, size);
  return is_found;
}

static size_t stack_bytes(char **strings) {
  size_t size = 0;
  for (; *strings; strings++)
    size += sizeof *strings + strlen(*strings) + 1;
  return size;
}

/* The stack begins below the path, the arguments and the environment, so those are padded to a
 * round size. A container may forbid the personality, and then only the first level repeats. */
static void fix_addresses(const char *path, char **command) {
  enum { ROUND_SIZE = 16 << 10, QUERY = -1 };
  if (personality((unsigned)personality((unsigned)QUERY) | ADDR_NO_RANDOMIZE) < 0)
    return;
  setenv(PADDING_VARIABLE, "", true);
  size_t size = strlen(path) + stack_bytes(command) + stack_bytes(environ);
  char *padding = format_string("%*s", (int)(align_up(size, ROUND_SIZE) - size), "");
  setenv(PADDING_VARIABLE, padding, true);
  free(padding);
}

static int become(const char *path, char **command) {
  const char *name = command[0];
  fix_addresses(path, command);
  execvp(name, command);
  int error = errno;
  if (error == ENOENT && !strchr(name, '/') && access(name, X_OK) == 0)
    complain("cannot run %s: it is not on PATH; did you mean ./%s?", name, name);
  else
    complain("cannot run %s: %s", name, strerror(error));
  return error == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE;
}

/* Passes on the signals that other processes send. The terminal's reach the child anyway. */
static int wait_for(pid_t child, const sigset_t *blocked) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t sent;
    if (sigwaitinfo(blocked, &sent) > 0 && sent.si_code <= SI_USER)
      kill(child, sent.si_signo);
  }
  return status;
}

static int end_alike(int status) {
  if (WIFEXITED(status))
    return WEXITSTATUS(status);
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, WTERMSIG(status));
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  raise(WTERMSIG(status));
  sigprocmask(SIG_UNBLOCK, &fatal, NULL);
  return STATUS_SIGNALLED + WTERMSIG(status);
}

static int supervise(const char *path, char **command, const char *witness) {
  sigset_t blocked, original;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGTSTP);
  sigdelset(&blocked, SIGTTIN);
  sigdelset(&blocked, SIGTTOU);
  sigprocmask(SIG_BLOCK, &blocked, &original);
  sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
  pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &original, NULL);
    setenv(WITNESS_VARIABLE, witness, true);
    int failure = become(path, command);
    rmdir(witness);
    _exit(failure);
  }
  if (child < 0) {
    rmdir(witness);
    fail("cannot run %s: %s", command[0], strerror(errno));
  }
  int status = wait_for(child, &blocked);
  if (rmdir(witness) == 0)
    complain("%s ran no instrumented code, so there is no profile; build it with memprof-cc or "
             "memprof-c++",
             command[0]);
  return end_alike(status);
}

int launch(char **command) {
  char *path = find_program(command[0]);
  char witness[] = P_tmpdir "/memprof.XXXXXX";
  int status = !is_instrumented(path) && mkdtemp(witness) ? supervise(path, command, witness)
                                                          : become(path, command);
  free(path);
  return status;
}
