// Each child reports its own work in its own folder, even if forked while another thread is busy.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %preloaded %t | FileCheck %s
// CHECK:         status 0
// CHECK-COUNT-8: out.PID: called _exit with status 0; work 1{{$}}
// CHECK-NEXT:    out.PID: killed by SIGTERM; work 20
// CHECK-NEXT:    out.PID: exited with status 0; work 300
// The parent makes 1000 reads before it forks, and 4000 after.
// CHECK-NEXT:    out: exited with status 0; work 5000
// CHECK-NEXT:    profiles 11
#include "work.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int stop;
static volatile char data[1 << 20];

static void *keep_busy(void *unused) {
  while (!stop)
    for (size_t index = 0; index < sizeof data; index += 64)
      data[index]++;
  return unused;
}

static int status_of(pid_t child) {
  int status;
  REQUIRE(waitpid(child, &status, 0) == child);
  return status;
}

static void child_with_child(void) {
  pid_t grandchild = fork();
  if (!grandchild) {
    work(20);
    raise(SIGTERM);
  }
  REQUIRE(WTERMSIG(status_of(grandchild)) == SIGTERM);
  work(300);
  exit(0);
}

static pid_t fork_somehow(int way) {
  switch (way) {
  case 0:
    return _Fork();
  case 1:
    return (pid_t)syscall(SYS_fork);
  case 2:
    return (pid_t)syscall(SYS_clone, SIGCHLD, NULL, NULL, NULL, NULL);
  default:
    return fork();
  }
}

static int cloned(void *unused) {
  work(1);
  return 0;
}

int main(void) {
  work(1000);
  pid_t child = fork();
  if (!child)
    child_with_child();
  REQUIRE(status_of(child) == 0);

  pthread_t thread;
  pthread_create(&thread, NULL, keep_busy, NULL);
  while (!data[sizeof data - 64])
    sched_yield();
  for (int round = 0; round < 7; round++) {
    if (!(child = fork_somehow(round))) {
      // What the other thread wrote is the source of no dependence here.
      for (size_t index = 0; index < sizeof data; index += 1024)
        data[index]++;
      work(1);
      _exit(0);
    }
    REQUIRE(status_of(child) == 0);
  }
  static _Alignas(16) char stack[1 << 14];
  REQUIRE(status_of(clone(cloned, stack + sizeof stack, SIGCHLD, NULL)) == 0);
  stop = 1;
  pthread_join(thread, NULL);
  work(4000);
}
