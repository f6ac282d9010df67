/* The loader's assembly, for an image that has no runtime: the entry hook that hands out an idle
 * thread, and the system call with which the loader says so. Only the loader includes this. */
#ifndef MEMPROF_PASS_X86_UNATTACHED_H
#define MEMPROF_PASS_X86_UNATTACHED_H

#include "memprof/contract.h"

#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

#define HIDDEN __attribute__((visibility("hidden")))

HIDDEN struct mprof_thread mprof_idle_thread;
/* The pass defines this as a common symbol, so it is as large as the image's largest frame. */
HIDDEN extern char mprof_idle_frame[];

HIDDEN void mprof_enter_idle(void);
HIDDEN struct mprof_link mprof_link = {.enter = mprof_enter_idle, .enter_idle = mprof_enter_idle};

HIDDEN __attribute__((naked)) void mprof_enter_idle(void) {
  __asm__("pushq %%rax\n"
          "leaq 2f(%%rip), %%rax\n"
          ".irp hook, 0, 1, 2, 3, 4, 5, 6\n"
          "movq %%rax, %c0+8*\\hook(%%rip)\n"
          ".endr\n"
          "leaq %c0(%%rip), %%rax\n"
          "movq %%rax, 16(%%rsp)\n"
          "leaq %c1(%%rip), %%rax\n"
          "movq %%rax, 24(%%rsp)\n"
          "incq %c2+%c3(%%rip)\n"
          "popq %%rax\n"
          "2: ret" ::"i"(&mprof_idle_thread),
          "i"(mprof_idle_frame), "i"(&mprof_link), "i"(offsetof(struct mprof_link, early_calls)));
}
_Static_assert(MPROF_HOOK_COUNT == 7 && offsetof(struct mprof_thread, hooks) == 0, "see .irp");

/* Not through write(), which the program may define for itself. */
static void write_to_stderr(const char *line, size_t size) {
  long number = SYS_write;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(STDERR_FILENO), "S"(line), "d"(size)
                   : "rcx", "r11", "memory");
}

#endif
