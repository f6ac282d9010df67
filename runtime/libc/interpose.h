/* For the functions that libmemprof.so defines in place of the C library's. They are called only if
 * it is preloaded or linked, and then possibly before any constructor. */
#ifndef RUNTIME_LIBC_INTERPOSE_H
#define RUNTIME_LIBC_INTERPOSE_H

#include <dlfcn.h>
#include <stdatomic.h>

static inline void *next_definition(void *_Atomic *known, const char *name) {
  void *definition = atomic_load_explicit(known, memory_order_relaxed);
  if (!definition)
    *known = definition = dlsym(RTLD_NEXT, name);
  return definition;
}

/* Defines next_NAME(), which gives the definition that ours hides. The constructor looks it up
 * early because dlsym is not safe in a signal handler. */
#define DEFINE_NEXT(name)                                                                          \
  static void *next_##name(void) {                                                                 \
    static void *_Atomic known;                                                                    \
    return next_definition(&known, #name);                                                         \
  }                                                                                                \
  __attribute__((constructor)) static void find_next_##name(void) { next_##name(); }

/* Exports interposed_NAME as NAME, whatever the C library's headers say about that name. */
#define EXPORT_AS(name)                                                                            \
  extern __typeof__(interposed_##name) exported_##name __asm__(#name)                              \
      __attribute__((alias("interposed_" #name), visibility("default")));

#endif
