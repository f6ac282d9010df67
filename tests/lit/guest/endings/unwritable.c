// RUN: %cc %guest_flags %s -o %t

// A folder that cannot be written stops the program before main.
// RUN: touch %t.file
// RUN: %observe MEMPROF_OUT=%t.file/out %t | FileCheck %s --check-prefix=EARLY --implicit-check-not=running
// RUN: %observe MEMPROF_OUT=%t.file %t | FileCheck %s --check-prefix=EARLY --implicit-check-not=running
// EARLY:      memprof: MEMPROF_OUT={{.*}}.file{{.*}}: expected a folder that can be written: Not a directory
// EARLY-NEXT: status 2

// A limit on file size stands in for a full disk: one message, the same status, no partial file.
// RUN: %observe %t full | FileCheck %s --check-prefix=FULL
// RUN: not ls %t.out/*.partial
// FULL:      running
// FULL-NEXT: memprof: cannot write {{.*}}/profile.json: File too large
// FULL-NEXT: status 5
// FULL-NEXT: profiles 0

// Nor does it matter if nobody reads the summary, or if the folder has been deleted.
// RUN: %observe MEMPROF_QUIET=0 %python -c 'import os,subprocess; r,w = os.pipe(); os.close(r); print(subprocess.call(["%t"], stderr=w))' | FileCheck %s --check-prefix=PIPE
// PIPE: {{^}}5
// PIPE: out: exited with status 5; work 100
// RUN: %observe %t deleted | FileCheck %s --check-prefix=DELETED
// DELETED: out: exited with status 5; work 100
#include "work.h"

#include <string.h>
#include <sys/resource.h>

int main(int argc, char **argv) {
  puts("running");
  if (!strcmp(argv[argc - 1], "full"))
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
  if (!strcmp(argv[argc - 1], "deleted"))
    REQUIRE(system("rm -r \"$MEMPROF_OUT\"") == 0);
  work(100);
  return 5;
}
