// Each image of a process has its own folder, whichever function replaces it.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %t 1 | FileCheck %s
// RUN: %observe %preloaded %t 1 | FileCheck %s
// Image N makes N reads. The tenth is called ':', which follows '9', and the next ';'.
// CHECK:      status 0
// CHECK-NEXT: out: replaced by exec; work 1
// CHECK-NEXT: out.PID: replaced by exec; work 2
// CHECK-NEXT: out.PID.2: replaced by exec; work 3
// CHECK-NEXT: out.PID.3: replaced by exec; work 4
// CHECK-NEXT: out.PID.4: replaced by exec; work 5
// CHECK-NEXT: out.PID.5: replaced by exec; work 6
// CHECK-NEXT: out.PID.6: replaced by exec; work 7
// CHECK-NEXT: out.PID.7: replaced by exec; work 8
// CHECK-NEXT: out.PID.8: replaced by exec; work 9
// CHECK-NEXT: out.PID.9: replaced by exec; work 10
// An exec that fails changes nothing: the last image makes 100 more reads after four.
// CHECK-NEXT: out.PID.10: exited with status 0; work 111
// CHECK-NEXT: profiles 11

// An exec that is bound to fail prints no summary, and one that passes a redirect and an interposer
// prints one: here for the folder, and at the end.
// RUN: %run %preloaded %t ';' 2>&1 | grep -c -e 'replaced by exec' -e 'exited with' | FileCheck %s --check-prefix=SUMMARIES
// SUMMARIES: {{^}}2{{$}}
#include "work.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int image = *argv[1] - '0';
  char next[] = {(char)('1' + image), 0}, *self = argv[0], *arguments[] = {self, next, NULL};
  sigset_t blocked;
  REQUIRE(sigprocmask(SIG_BLOCK, NULL, &blocked) == 0 && sigisemptyset(&blocked));
  work(image);
  switch (image) {
  case 1:
    return execl(self, self, next, NULL);
  case 2:
    return execlp(self, self, next, NULL);
  case 3:
    return execle(self, self, next, NULL, environ);
  case 4:
    return execv(self, arguments);
  case 5:
    return execvp(self, arguments);
  case 6:
    return execve(self, arguments, environ);
  case 7:
    return execvpe(self, arguments, environ);
  case 8:
    return fexecve(open(self, O_RDONLY), arguments, environ);
  case 9:
    return execveat(AT_FDCWD, self, arguments, environ, 0);
  case 10:
    return (int)syscall(SYS_execve, self, arguments, environ);
  }
  REQUIRE(execv("/no/such/file", arguments) == -1 && errno == ENOENT);
  REQUIRE(execvp("no-such-command", arguments) == -1);
  REQUIRE(execl("/dev/null", "null", NULL) == -1 && errno == EACCES);
  REQUIRE(execl("/", "root", NULL) == -1 && errno == EACCES);
  work(100);
}
