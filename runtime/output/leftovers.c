#include "runtime/output/leftovers.h"

#include "arch/x86_64/system_call.h"
#include "support/memory.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>

/* # stands for a number. */
static const char *const results[] = {
    "profile.json", "summary.txt", "callgrind.out",    "footprint.out", "control.log",
    "trace.#",      "trace.#.#",   "trace.sites",      "order.#",       "order.sites",
    "dump.#",       "report.html", "profile.json.old",
};

static bool matches(const char *pattern, const char *name) {
  for (; *pattern; pattern++) {
    size_t length = *pattern == '#' ? strspn(name, "0123456789") : *name == *pattern;
    if (!length)
      return false;
    name += length;
  }
  return !*name || !strcmp(name, ".partial");
}

static bool is_result(const char *name) {
  for (size_t index = 0; index < COUNT_OF(results); index++)
    if (matches(results[index], name))
      return true;
  return false;
}

static void remove_results(long folder, bool with_dumps) {
  _Alignas(struct dirent64) char entries[1024];
  for (long size; (size = system_call(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
    for (long offset = 0; offset < size;) {
      const struct dirent64 *entry = (const struct dirent64 *)(entries + offset);
      offset += entry->d_reclen;
      if (!is_result(entry->d_name) || system_call(SYS_unlinkat, folder, entry->d_name, 0) == 0 ||
          !with_dumps)
        continue;
      long dump =
          system_call(SYS_openat, folder, entry->d_name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
      if (dump < 0)
        continue;
      remove_results(dump, false);
      system_call(SYS_close, dump);
      system_call(SYS_unlinkat, folder, entry->d_name, AT_REMOVEDIR);
    }
}

void remove_leftovers(long folder) { remove_results(folder, true); }
