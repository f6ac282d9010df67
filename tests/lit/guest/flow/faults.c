// A program may recover from its own faults: by making the page writable, or by jumping out of a
// stack overflow, which usually strikes inside a hook.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %t | FileCheck %s
// 1 read in each of 8 + 3 faults, and 1000 at the end.
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 1011
#include "work.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { PAGE = 4096, PAGES = 8 };

static char *guarded, signal_stack[1 << 16];
static sigjmp_buf recovery;

static void on_fault(int number, siginfo_t *info, void *context) {
  work(1);
  if ((size_t)((char *)info->si_addr - guarded) >= PAGES * PAGE)
    siglongjmp(recovery, 1);
  mprotect(info->si_addr, PAGE, PROT_READ | PROT_WRITE);
}

static NOINLINE int overflow(void) {
  volatile char frame[200];
  frame[0] = 1;
  return frame[0] ? overflow() + frame[0] : 0;
}

int main(void) {
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGSEGV, &action, NULL);
  guarded = mmap(NULL, PAGES * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int page = 0; page < PAGES; page++)
    ((volatile char *)guarded)[page * PAGE] = 1;
  setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 20, 1 << 20});
  for (volatile int round = 0; round < 3; round++)
    if (!sigsetjmp(recovery, 1))
      overflow();
  work(1000);
}
