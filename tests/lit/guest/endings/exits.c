// Every way of leaving by a call gives the profile so far, and the program's own status.
// RUN: %cc %guest_flags %s -o %t
// RUN: for how in return exit _exit _Exit pointer quick_exit pthread_exit bare lone; do %observe %t $how; done | FileCheck %s
// RUN: for how in return exit _exit _Exit pointer quick_exit pthread_exit bare lone; do %observe %all %preloaded %t $how; done | FileCheck %s
// RUN: memprof-cc -static %guest_flags %s -o %t.static
// RUN: for how in return exit _exit _Exit pointer quick_exit pthread_exit bare lone; do %observe %t.static $how; done | FileCheck %s

// main makes 100 reads, and an exit handler 10 more where one runs.
// CHECK:      buffered status 3
// CHECK-NEXT: out: exited with status 3; work 110
// CHECK:      buffered status 4
// CHECK-NEXT: out: exited with status 4; work 110
// CHECK:      {{^}}status 5
// CHECK-NEXT: out: called _exit with status 5; work 100
// CHECK:      {{^}}status 6
// CHECK-NEXT: out: called _exit with status 6; work 100
// CHECK:      {{^}}status 7
// CHECK-NEXT: out: called _exit with status 7; work 100
// CHECK:      {{^}}status 8
// CHECK-NEXT: out: called quick_exit; work 110
// CHECK:      buffered status 0
// CHECK-NEXT: out: exited with status 0; work 110
// CHECK:      {{^}}status 9
// CHECK-NEXT: out: called _exit with status 9; work 100
// CHECK:      {{^}}status 10
// CHECK-NEXT: out: left its main thread; work 100
#include "work.h"

#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static void (*volatile leave)(int) = _exit;

static void last_words(void) { work(10); }

int main(int argc, char **argv) {
  const char *how = argv[argc - 1];
  atexit(last_words);
  at_quick_exit(last_words);
  printf("buffered ");
  work(100);
  if (!strcmp(how, "exit"))
    exit(4);
  if (!strcmp(how, "_exit"))
    _exit(5);
  if (!strcmp(how, "_Exit"))
    _Exit(6);
  if (!strcmp(how, "pointer"))
    leave(7);
  if (!strcmp(how, "quick_exit"))
    quick_exit(8);
  if (!strcmp(how, "pthread_exit"))
    pthread_exit(NULL);
  if (!strcmp(how, "bare"))
    syscall(SYS_exit_group, 9);
  if (!strcmp(how, "lone"))
    syscall(SYS_exit, 10);
  return 3;
}
