// Children that share our memory write nothing, and programs that we start leave our folder alone.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %preloaded %t | FileCheck %s
// CHECK:         status 0
// CHECK-COUNT-3: out.PID: exited with status 0; work 7
// CHECK-NEXT:    out: exited with status 0; work 110
// CHECK-NEXT:    profiles 4

// A child that outlives its parent does not take the parent's folder, even after exec.
// RUN: %observe %t orphan | FileCheck %s --check-prefix=ORPHAN
// ORPHAN:      out.PID: replaced by exec; work 0
// ORPHAN-NEXT: out.PID.2: exited with status 0; work 7
// ORPHAN-NEXT: out: called daemon; work 100
#include "work.h"

#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void handler(int number) { work(10); }

static int status_of(pid_t child) {
  int status;
  REQUIRE(waitpid(child, &status, 0) == child);
  return WEXITSTATUS(status);
}

int main(int argc, char **argv) {
  char *arguments[] = {argv[0], "child", NULL};
  if (!strcmp(argv[argc - 1], "child")) {
    work(7);
    return 0;
  }
  work(100);
  if (!strcmp(argv[argc - 1], "orphan")) {
    pid_t parent = getpid();
    REQUIRE(daemon(1, 1) == 0);
    while (getppid() == parent)
      usleep(100);
    execv(argv[0], arguments);
  }

  signal(SIGUSR1, handler);
  pid_t child = vfork();
  if (!child) {
    signal(SIGUSR1, SIG_DFL);
    _exit(4);
  }
  REQUIRE(status_of(child) == 4);
  raise(SIGUSR1);

  if (!(child = vfork()))
    _exit(execv(argv[0], arguments));
  REQUIRE(status_of(child) == 0);
  REQUIRE(posix_spawn(&child, argv[0], NULL, NULL, arguments, environ) == 0 && !status_of(child));
  setenv("SELF", argv[0], 1);
  REQUIRE(system("\"$SELF\" child") == 0);
}
