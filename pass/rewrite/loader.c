/* The only code of ours that is linked into the program. It is compiled to bitcode when memprof is
 * built, and the pass adds it to every module; the linker keeps one copy in each image.
 *
 * -fpass-plugin cannot add a link flag, so this finds the runtime by itself. Until it has, as in an
 * ifunc resolver, probes run against an idle thread whose hooks do nothing. */
#include "memprof/contract.h"
#include "pass/x86/unattached.h"

#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>
#include <sys/auxv.h>

#pragma weak mprof_attach
#pragma weak dlopen
#pragma weak dlsym

HIDDEN void *mprof_api;
HIDDEN __typeof__(mprof_attach) *mprof_found_runtime;
HIDDEN char mprof_looked_for_runtime;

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
      write_to_stderr(complaint, complaint_size);
  }
  if (mprof_found_runtime)
    mprof_found_runtime(module, &mprof_link, &mprof_api, argc, argv);
  errno = saved_errno;
}
