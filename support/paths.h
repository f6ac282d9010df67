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

#endif
