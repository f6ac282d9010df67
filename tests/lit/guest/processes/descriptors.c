// The runtime holds no descriptor, needs none to be free, and writes into none of the program's.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe MEMPROF_QUIET=0 MEMPROF_ANALYSES=all,trace %t %t.data | FileCheck %s
// RUN: FileCheck %s --check-prefix=DATA --input-file=%t.data
// RUN: %observe %t | FileCheck %s
// RUN: %observe NONE_ALLOWED=1 %t | FileCheck %s
// RUN: %run %t %t.data 2>&- && FileCheck %s --check-prefix=DATA --input-file=%t.data
// CHECK-NOT:  {{.}}
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 100000
// DATA-NOT:   {{.}}
// DATA:       the program's own
// DATA-NOT:   {{.}}
#include "work.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

int main(int argc, char **argv) {
  for (int descriptor = 3; descriptor < 64; descriptor++)
    REQUIRE(close(descriptor) == -1);
  if (argc > 1) {
    close(STDERR_FILENO);
    REQUIRE(open(argv[1], O_WRONLY | O_CREAT | O_TRUNC, 0600) == STDERR_FILENO);
    dprintf(STDERR_FILENO, "the program's own\n");
  } else {
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){getenv("NONE_ALLOWED") ? 0 : 8, 8});
    while (dup(STDOUT_FILENO) >= 0)
      continue;
  }
  work(100000);
}
