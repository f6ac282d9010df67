/* Tells a program's own source from the headers of its libraries, whose lines its author cannot
 * change. Shared by the pass, the runtime and the reports. */
#ifndef SUPPORT_PATHS_H
#define SUPPORT_PATHS_H

#include <stdbool.h>
#include <string.h>

static inline bool is_system_header(const char *path) {
  return strstr(path, "/usr/include/") || strstr(path, "/usr/local/include/") ||
         strstr(path, "/include/c++/") || strstr(path, "/lib/clang/");
}

#endif
