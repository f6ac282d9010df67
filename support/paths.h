/* Paths of source files. Shared by the pass, the runtime and the reports. */
#ifndef SUPPORT_PATHS_H
#define SUPPORT_PATHS_H

#include "support/languages.h"

#include <stdbool.h>
#include <string.h>

static inline const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

/* Whether it is the header of a library, whose lines the program's author cannot change. */
static inline bool is_system_header(const char *path) { return is_library_source(path); }

#endif
