/* The loader's assembly, for an image that has no runtime: the entry hook that hands out an idle
 * thread, and the system call with which the loader says so. Only the loader includes this. */
#ifndef MEMPROF_PASS_X86_UNATTACHED_H
#define MEMPROF_PASS_X86_UNATTACHED_H

#include "memprof/contract.h"

#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

#define HIDDEN __attribute__((visibility("hidden")))

HIDDEN struct idle_thread {
  struct mprof_window only_window;
  struct mprof_thread thread;
} mprof_idle_thread = {.thread.window_selector = UINT64_MAX};
/* The pass defines this as a common symbol, so it is as large as the image's largest frame. */
HIDDEN extern char mprof_idle_frame[];

/* The frame is zeroed, and so may lie more than 2 GiB from the code. */
HIDDEN void *mprof_idle_state[] = {&mprof_idle_thread.thread, mprof_idle_frame};

HIDDEN void mprof_enter_idle(void);
HIDDEN struct mprof_link mprof_link = {.enter = mprof_enter_idle, .enter_idle = mprof_enter_idle};

/* Gives back a thread whose hooks only return. */
HIDDEN __attribute__((naked)) void mprof_enter_idle(void) {
  __asm__("incq %c1+%c2(%%rip)\n"
          "movq %c0(%%rip), %%r13\n"
          "movq %c0+8(%%rip), %%r14\n"
          "leaq 2f(%%rip), %%r11\n"
          "movl %3, %%r10d\n"
          "1: movq %%r11, %c4-8(%%r13,%%r10,8)\n"
          "decl %%r10d\n"
          "jnz 1b\n"
          "2: ret" ::"i"(mprof_idle_state),
          "i"(&mprof_link), "i"(offsetof(struct mprof_link, early_calls)), "i"(MPROF_HOOK_COUNT),
          "i"(offsetof(struct mprof_thread, hooks)));
}

/* Not through write(), which the program may define for itself. */
static void write_to_stderr(const char *line, size_t size) {
  long number = SYS_write;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(STDERR_FILENO), "S"(line), "d"(size)
                   : "rcx", "r11", "memory");
}

#endif
