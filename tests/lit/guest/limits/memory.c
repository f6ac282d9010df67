// When memory runs out the program goes on, its counts stay exact, and the report says what stopped.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %all MEMPROF_MEMORY_LIMIT=32M %t | FileCheck %s --check-prefixes=CHECK,STOPPED
// RUN: %observe %all sh -c 'ulimit -v 262144; exec %t' | FileCheck %s --check-prefixes=CHECK,STOPPED
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 200
// STOPPED:    note: {{.*[Mm]emory.*}}

// Even a program that takes all of the address space for itself gets its profile.
// RUN: %observe %t greedy | FileCheck %s

// One that lowers its own limit still finds room under it.
// RUN: %observe %all %t modest | FileCheck %s --check-prefixes=CHECK,STOPPED

// With no room for a second thread, that one runs unprofiled, but can still end the run.
// RUN: %observe MEMPROF_MEMORY_LIMIT=64K %t thread | FileCheck %s --check-prefix=TINY
// TINY:      status 0
// TINY-NEXT: out: exited with status 0
// TINY:      note: threads were not profiled
#include "work.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { SIZE = 64 << 20, LIMIT = 256 << 20 };

static int map(size_t size) {
  return mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

static void *leave(void *unused) { exit(0); }

int main(int argc, char **argv) {
  const char *how = argv[argc - 1];
  work(100);
  pthread_t thread;
  if (!strcmp(how, "thread") && pthread_create(&thread, NULL, leave, NULL) == 0)
    pthread_join(thread, NULL);
  volatile char *data = malloc(SIZE);
  REQUIRE(data);
  if (argc > 1)
    setrlimit(RLIMIT_AS, &(struct rlimit){LIMIT, LIMIT});
  for (size_t size = SIZE; size >= 4096 && !strcmp(how, "greedy"); size /= 2)
    while (map(size))
      continue;
  for (size_t index = 0; index < SIZE; index += 1024)
    data[index] = 1;
  REQUIRE(!strcmp(how, "greedy") || map(SIZE / 2));
  work(100);
}
