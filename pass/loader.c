/* The only code of ours that is linked into the program. It is compiled to bitcode when memprof is
 * built, and the pass adds it to every module; the linker keeps one copy in each image.
 *
 * -fpass-plugin cannot add a link flag, so this finds the runtime by itself. Until it has, as in an
 * ifunc resolver, probes run against an idle thread whose hooks do nothing. */
#include "memprof/contract.h"

#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma weak mprof_attach
#pragma weak dlopen
#pragma weak dlsym

#define HIDDEN __attribute__((visibility("hidden")))

HIDDEN void *mprof_api;
HIDDEN struct mprof_thread mprof_idle_thread;
HIDDEN __typeof__(mprof_attach) *mprof_found_runtime;
HIDDEN char mprof_looked_for_runtime;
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

/* The program may have a write of its own. */
static void complain(const char *line, size_t size) {
  long number = SYS_write;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(STDERR_FILENO), "S"(line), "d"(size)
                   : "rcx", "r11", "memory");
}

static __typeof__(mprof_attach) *open_runtime(const char *path) {
  /* A privileged program must not load code from the builder's folders. A static one cannot. */
  if (getauxval(AT_SECURE) || !getauxval(AT_BASE) || !dlopen || !dlsym)
    return NULL;
  void *runtime = dlopen("libmemprof.so", RTLD_NOW | RTLD_NOLOAD);
  if (!runtime)
    runtime = dlopen(path, RTLD_NOW);
  if (!runtime)
    runtime = dlopen("libmemprof.so", RTLD_NOW);
  return runtime ? (__typeof__(mprof_attach) *)dlsym(runtime, "mprof_attach") : NULL;
}

/* Each module's constructor calls this. */
HIDDEN void mprof_load(struct mprof_module *module, const char *path, const char *complaint,
                       size_t complaint_size, int argc, char **argv) {
  int saved_errno = errno;
  if (!mprof_looked_for_runtime) {
    mprof_looked_for_runtime = 1;
    mprof_found_runtime = mprof_attach ? mprof_attach : open_runtime(path);
    if (!mprof_found_runtime)
      complain(complaint, complaint_size);
  }
  if (mprof_found_runtime)
    mprof_found_runtime(module, &mprof_link, &mprof_api, argc, argv);
  errno = saved_errno;
}
