// A run still ends as it would have if its summary cannot be printed, or if a thread never leaves
// the runtime. Each case waits out a deadline, so they run side by side.
// RUN: %cc %guest_flags %s -o %t
// RUN: rm -rf %t.*/; for case in pipe kill exit; do \
// RUN:   (MEMPROF_OUT=%t.$case %t $case || echo "$case: status $?") > %t.$case.log 2>&1 & \
// RUN: done; wait
// RUN: cat %t.pipe.log %t.kill.log %t.exit.log | FileCheck %s
// RUN: grep -q "killed by SIGTERM" %t.pipe.*/profile.json
// CHECK: pipe: status 143
// CHECK: memprof: no profile: a thread did not leave the runtime
// CHECK: kill: status 143
// CHECK: memprof: no profile: a thread did not leave the runtime
// CHECK: exit: status 3
#include "work.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static volatile char data[1 << 22];
static volatile int is_parked, rounds;
static char *volatile own_stack;

// Stays for good once it finds itself on another stack, which can only be the runtime's.
__attribute__((annotate("no_memprof"))) static void park(int number) {
  char here;
  is_parked = labs(own_stack - &here) > 1 << 16;
  while (is_parked)
    pause();
}

static void *keep_missing(void *unused) {
  own_stack = __builtin_frame_address(0);
  for (;; rounds++)
    for (size_t index = 0; index < sizeof data; index += 64)
      data[index]++;
}

// The handler is set by a bare system call, so the runtime cannot put it off.
static void park_a_thread(void) {
  struct {
    void (*handler)(int);
    unsigned long flags, restorer, mask;
  } action;
  signal(SIGUSR1, park);
  syscall(SYS_rt_sigaction, SIGUSR1, NULL, &action, sizeof action.mask);
  action.handler = park;
  syscall(SYS_rt_sigaction, SIGUSR1, &action, NULL, sizeof action.mask);
  pthread_t thread;
  pthread_create(&thread, NULL, keep_missing, NULL);
  while (!is_parked) {
    if (rounds)
      pthread_kill(thread, SIGUSR1);
    usleep(1000);
  }
}

static void restart_with_full_pipe(char *program) {
  int ends[2];
  REQUIRE(pipe2(ends, O_NONBLOCK) == 0);
  while (write(ends[1], "full", 4) > 0) {
  }
  dup2(ends[1], STDERR_FILENO);
  execl(program, program, "raise", NULL);
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "pipe"))
    restart_with_full_pipe(argv[0]);
  if (strcmp(argv[1], "raise") != 0)
    park_a_thread();
  if (strcmp(argv[1], "exit") != 0)
    raise(SIGTERM);
  return 3;
}
