#include "runtime/collect/builds.h"

#include "runtime/model/program.h"

#include <string.h>

static void note_left_out(struct profile *profile, const struct module *module) {
  enum { LONGEST_NAME = 100 };
  const char *names = module->info.strings + module->info.left_out;
  uint64_t count = 0;
  for (const char *end = names; (end = strchr(end, '\n')); end++)
    count++;
  if (count)
    profile_add_note(
        profile,
        (struct note_row){
            .text = profile_format(profile, "%s: %.*s%s left out when compiling, and not profiled",
                                   module->info.strings + module->info.source,
                                   (int)min_u64(strcspn(names, "\n"), LONGEST_NAME), names,
                                   count == 1 ? " was" : " and other functions were")});
}

void builds_collect(struct profile *profile) {
  uint32_t some = 0, all = UINT32_MAX;
  for (const struct module *module = program_modules(); module; module = module->next) {
    some |= module->info.flags;
    all &= module->info.flags;
    note_left_out(profile, module);
    if (module->info.flags & MPROF_MODULE_ESTIMATED_CODE)
      profile_add_note(profile,
                       (struct note_row){
                           .text = profile_format(profile,
                                                  "%s: instructions and code bytes are estimates, "
                                                  "because its uninstrumented copy did not compile",
                                                  module->info.strings + module->info.source)});
  }
  all &= some;
  profile_set_fact(profile, "view",
                   all & MPROF_MODULE_SOURCE_VIEW    ? "source"
                   : some & MPROF_MODULE_SOURCE_VIEW ? "mixed"
                                                     : "optimized");
  profile_set_fact(profile, "debug_info",
                   all & MPROF_MODULE_NO_DEBUG_INFO    ? "no"
                   : some & MPROF_MODULE_NO_DEBUG_INFO ? "partial"
                                                       : "yes");
  if (some & MPROF_MODULE_BEFORE_LTO)
    profile_set_fact(profile, "lto", "yes");
}
