#include "runtime/process/interposers.h"

#include "runtime/libc/interpose.h"
#include "runtime/process/rebinding.h"
#include "runtime/process/wrappers.h"

#define REDIRECT(name, signature, kind)                                                            \
  DEFINE_NEXT(name)                                                                                \
  static WRAP_##kind(interposed_##name, ((__typeof__(&(name)))next_##name())) EXPORT_AS(name)
#define NOT_INTERPOSED(name, signature, kind)
#include "memprof/redirects.def"
#undef REDIRECT

void interposers_take_effect(void) {
  if (dlsym(RTLD_DEFAULT, "_Exit") == (void *)interposed__Exit)
    return;
  const struct rebinding functions[] = {
#define REDIRECT(name, signature, kind) {#name, next_##name(), (void *)interposed_##name},
#define NOT_INTERPOSED(name, signature, kind)
#include "memprof/redirects.def"
#undef REDIRECT
  };
  rebind(functions, COUNT_OF(functions));
}
