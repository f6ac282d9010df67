/* Puts a function of ours in place of a library's, for a runtime that was loaded too late to hide
 * it by name. */
#ifndef RUNTIME_PROCESS_REBINDING_H
#define RUNTIME_PROCESS_REBINDING_H

#include <stddef.h>

struct rebinding {
  const char *name;
  void *original, *replacement;
};

/* Affects every image that is loaded, now or later. Not for a signal handler. */
void rebind(const struct rebinding *functions, size_t count);

#endif
