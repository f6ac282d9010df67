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

/* Those two are large and zeroed, and so may lie more than 2 GiB from the code. */
HIDDEN void *mprof_idle_state[] = {&mprof_idle_thread, mprof_idle_frame};

HIDDEN void mprof_enter_idle(void);
HIDDEN struct mprof_link mprof_link = {.enter = mprof_enter_idle, .enter_idle = mprof_enter_idle};

/* Keeps two registers just below the stack pointer, where signal handlers spare them. */
HIDDEN __attribute__((naked)) void mprof_enter_idle(void) {
  __asm__("movq %%rax, -8(%%rsp)\n"
          "movq %%rcx, -16(%%rsp)\n"
          "movq %c0(%%rip), %%rcx\n"
          "movq %%rcx, 8(%%rsp)\n"
          "leaq 2f(%%rip), %%rax\n"
          ".irp hook, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n"
          "movq %%rax, 8*\\hook(%%rcx)\n"
          ".endr\n"
          "movq %c0+8(%%rip), %%rax\n"
          "movq %%rax, 16(%%rsp)\n"
          "incq %c1+%c2(%%rip)\n"
          "movq -16(%%rsp), %%rcx\n"
          "movq -8(%%rsp), %%rax\n"
          "2: ret" ::"i"(mprof_idle_state),
          "i"(&mprof_link), "i"(offsetof(struct mprof_link, early_calls)));
}
_Static_assert(MPROF_HOOK_COUNT == 12 && offsetof(struct mprof_thread, hooks) == 0, "see .irp");

/* Not through write(), which the program may define for itself. */
static void write_to_stderr(const char *line, size_t size) {
  long number = SYS_write;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(STDERR_FILENO), "S"(line), "d"(size)
                   : "rcx", "r11", "memory");
}

#endif
