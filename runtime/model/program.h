/* The instrumented code that has run. Its tables are copied, so they outlive dlclose. */
#ifndef RUNTIME_MODEL_PROGRAM_H
#define RUNTIME_MODEL_PROGRAM_H

#include "memprof/contract.h"
#include "support/languages.h"

#include <stdbool.h>
#include <stddef.h>

struct module {
  struct module *next;
  struct mprof_module info; /* with our copy of the strings */
  const char *image;        /* the path of its executable or library */
  uintptr_t image_base;     /* what the loader added to the image's addresses */
  uintptr_t image_start;    /* the lowest of them */
  bool is_library;
  uintptr_t code; /* where its code would be, were the image not instrumented */
};

enum function_flag {
  FUNCTION_TOGGLED = 1 << 0,
  FUNCTION_SKIPPED = 1 << 1,
  FUNCTION_WATCHED = 1 << 2, /* named by an alarm */
};

struct function {
  struct function *next;
  const struct module *module;
  const char *name, *linkage_name;
  const struct language *language;
  uintptr_t address;
  uintptr_t code; /* as in its module */
  uint32_t flags;
  uint32_t number;     /* from 0, in order of first entry */
  uint32_t first_site; /* plus a site's index, a number that no other site has */
#define MEMBERS(table)                                                                             \
  uint32_t table##_count;                                                                          \
  const struct mprof_##table *table##s;
  MPROF_TABLES(MEMBERS)
#undef MEMBERS
};

static inline const char *function_string(const struct function *function, mprof_string string) {
  return function->module->info.strings + string;
}

/* Whether a site makes one access in each run of its block. */
static inline bool site_runs_with_block(const struct mprof_site *site) {
  return site->kind <= MPROF_SITE_STORE && !(site->flags & MPROF_SITE_DYNAMIC);
}

/* A block adds all its ticks at once, so at each site but the last the clock is ahead. */
static inline uint32_t site_ticks_ahead(const struct function *function, uint32_t site) {
  const struct mprof_block *block = &function->blocks[function->sites[site].block];
  return block->first_site + block->site_count - 1 - site;
}

/* `watches` is asked once of each function whether it is to be FUNCTION_WATCHED. */
typedef bool function_test(const struct function *function);
void program_start(function_test *watches);

/* Both return NULL without memory, and the same object when a library is loaded again. */
const struct module *program_add_module(struct mprof_module *module);
const struct function *program_add_function(struct mprof_function *function, uintptr_t address);

/* Lists that only ever grow at the head, and so can be walked without a lock. */
const struct module *program_modules(void);
const struct function *program_functions(void);

/* The most instructions that can run between two checks of a thread's deadline. */
uint64_t program_longest_function(void);

#endif
