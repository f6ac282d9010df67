/* A static program has no relocations to rebind, so the linker's --wrap sends its libraries' calls
 * here. That is done only for the calls that set a handler, which would otherwise run on our stack.
 * All is weak, since the program may be linked without --wrap, or wrap these for itself. */
#include "runtime/process/wrappers.h"

#define WRAP_BY_LINKER(name, kind)                                                                 \
  __attribute__((weak, visibility("default"))) __typeof__(name) __real_##name, __wrap_##name;      \
  WRAP_##kind(__wrap_##name, __real_##name)

WRAP_BY_LINKER(sigaction, SIGACTION)
WRAP_BY_LINKER(signal, SIGNAL)
