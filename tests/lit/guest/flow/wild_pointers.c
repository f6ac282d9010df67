// Accesses at the ends of the address space and beyond them fault, and the program recovers.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %preloaded %t | FileCheck %s
// Each of 6 addresses faults 4 times, and the handler makes 1 read.
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 24{{$}}
#include "work.h"

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#define FAULTS(statement)                                                                          \
  if (!sigsetjmp(recovery, 1)) {                                                                   \
    statement;                                                                                     \
    REQUIRE(!#statement);                                                                          \
  }

static char *volatile addresses[] = {NULL,
                                     (char *)-1,
                                     (char *)-65,
                                     (char *)~0UL - (1UL << 63),
                                     (char *)(1UL << 47) - 4,
                                     (char *)0xdeadbeefdeadbeef};
static volatile size_t size = 1000;
static sigjmp_buf recovery;

static void on_fault(int number) {
  work(1);
  siglongjmp(recovery, 1);
}

int main(void) {
  signal(SIGSEGV, on_fault);
  signal(SIGBUS, on_fault);
  for (volatile int index = 0; index < 6; index++) {
    FAULTS((void)*(volatile long *)addresses[index])
    FAULTS(*(volatile long *)addresses[index] = 1)
    FAULTS(memset(addresses[index], 1, size))
    FAULTS(size = strlen(addresses[index]))
    REQUIRE(open(addresses[index], O_RDONLY) == -1 && pipe((int *)addresses[index]) == -1);
  }
}
