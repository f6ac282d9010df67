/* The functions of redirects.def, for code that was not instrumented. */
#include "runtime/libc/interpose.h"
#include "runtime/process/wrappers.h"

#define REDIRECT(name, signature, kind)                                                            \
  DEFINE_NEXT(name)                                                                                \
  static WRAP_##kind(interposed_##name, ((__typeof__(&(name)))next_##name())) EXPORT_AS(name)
#define NOT_INTERPOSED(name, signature, kind)
#include "memprof/redirects.def"
