// The program sees only the actions and stacks that it set, and they work as it set them.
// RUN: %clang %guest_flags -w %s -o %t.plain && not --crash %t.plain | FileCheck %s --check-prefix=PLAIN
// RUN: %cc %guest_flags -w %s -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %preloaded %t | FileCheck %s
// RUN: memprof-cc -static %guest_flags -w %s -o %t.static && %observe %t.static | FileCheck %s
// PLAIN: all as set

// Each of three handlers makes 10 reads.
// CHECK:      all as set
// CHECK-NEXT: signal SIGTERM
// CHECK-NEXT: out: killed by SIGTERM; work 30
#include "work.h"

#include <signal.h>

static volatile int value;

static void plain(int number) { work(10); }

static void detailed(int number, siginfo_t *info, void *context) {
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  REQUIRE(sigismember(&blocked, SIGUSR2) && !sigismember(&blocked, number));
  value = info->si_value.sival_int;
  work(10);
}

int main(void) {
  struct sigaction old;
  REQUIRE(sigaction(SIGSEGV, NULL, &old) == 0 && old.sa_handler == SIG_DFL && !old.sa_flags);
  REQUIRE(sigaction(SIGKILL, &old, NULL) == -1 && signal(1000, plain) == SIG_ERR);
  stack_t stack;
  REQUIRE(sigaltstack(NULL, &stack) == 0 && stack.ss_flags == SS_DISABLE);

  REQUIRE(signal(SIGTERM, plain) == SIG_DFL);
  raise(SIGTERM);
  REQUIRE(signal(SIGTERM, SIG_IGN) == plain);
  raise(SIGTERM);
  REQUIRE(sysv_signal(SIGTERM, plain) == SIG_IGN);
  raise(SIGTERM);
  REQUIRE(sigset(SIGTERM, SIG_HOLD) == SIG_DFL && sigrelse(SIGTERM) == 0);

  const int flags = SA_SIGINFO | SA_RESETHAND | SA_NODEFER;
  struct sigaction action = {.sa_sigaction = detailed, .sa_flags = flags};
  sigaddset(&action.sa_mask, SIGUSR2);
  REQUIRE(sigaction(SIGTERM, &action, NULL) == 0 && sigaction(SIGTERM, NULL, &old) == 0);
  REQUIRE(old.sa_sigaction == detailed && (old.sa_flags & flags) == flags);
  REQUIRE(sigismember(&old.sa_mask, SIGUSR2) && !sigismember(&old.sa_mask, SIGUSR1));
  sigqueue(getpid(), SIGTERM, (union sigval){.sival_int = 42});
  REQUIRE(value == 42);

  puts("all as set");
  fflush(stdout);
  raise(SIGTERM);
}
