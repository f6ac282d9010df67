#include "runtime/model/program.h"

#include "runtime/model/packed_tables.h"
#include "runtime/model/run_settings.h"
#include "support/lock.h"
#include "support/map.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>

static struct lock lock;
static struct arena arena;
static struct module *_Atomic modules;
static struct function *_Atomic functions;
static struct map known; /* by address and contents, to recognise a library that is loaded again */
static _Atomic uint64_t longest_function;
static uint32_t function_count, site_count;
static function_test *is_watched;

void program_start(function_test *watches) { is_watched = watches; }

static void *copy(const void *bytes, size_t size) {
  void *kept = arena_allocate(&arena, size);
  return kept ? memcpy(kept, bytes, size) : NULL;
}

struct image_search {
  uintptr_t address, base, start, code;
  const char *path;
  bool is_library;
};

/* The start of the first segment with these permissions. */
static uintptr_t first_segment(const struct dl_phdr_info *image, uint32_t flags) {
  for (const ElfW(Phdr) *each = image->dlpi_phdr; each < image->dlpi_phdr + image->dlpi_phnum;
       each++)
    if (each->p_type == PT_LOAD && (each->p_flags & flags) == flags)
      return image->dlpi_addr + each->p_vaddr;
  return image->dlpi_addr;
}

static int find_image(struct dl_phdr_info *image, size_t size, void *argument) {
  (void)size;
  struct image_search *search = argument;
  for (int index = 0; index < image->dlpi_phnum; index++) {
    const ElfW(Phdr) *segment = &image->dlpi_phdr[index];
    if (segment->p_type == PT_LOAD &&
        search->address - (image->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
      search->base = image->dlpi_addr;
      search->start = first_segment(image, 0);
      search->code = first_segment(image, PF_X);
      search->is_library = *image->dlpi_name;
      search->path = *image->dlpi_name ? image->dlpi_name : (const char *)getauxval(AT_EXECFN);
      return 1;
    }
  }
  return 0;
}

/* An image's modules attach in the order in which they were linked. */
static uintptr_t next_code(struct image_search image) {
  enum { SECTION_ALIGNMENT = 16 };
  for (const struct module *earlier = modules; earlier; earlier = earlier->next)
    if (earlier->image_start == image.start && !strcmp(earlier->image, image.path))
      return align_up(earlier->code + earlier->info.code_size, SECTION_ALIGNMENT);
  return image.code;
}

static struct module *copy_module(const struct mprof_module *info, struct image_search image) {
  struct module module = {.next = modules,
                          .info = *info,
                          .image = copy(image.path, strlen(image.path) + 1),
                          .image_base = image.base,
                          .image_start = image.start,
                          .is_library = image.is_library,
                          .code = next_code(image)};
  module.info.strings = unpack_strings(&arena, info);
  struct module *kept = module.image && module.info.strings ? copy(&module, sizeof module) : NULL;
  if (kept) {
    longest_function = max_u64(longest_function, info->longest_function);
    modules = kept;
  }
  return kept;
}

const struct module *program_add_module(struct mprof_module *module) {
  if (module->handle)
    return module->handle;
  struct image_search image = {.address = (uintptr_t)module, .path = ""};
  dl_iterate_phdr(find_image, &image);
  lock_acquire(&lock);
  struct map_key key = {(uintptr_t)module, hash_bytes(module->strings, module->packed_size)};
  struct map_entry *entry = map_insert(&known, key);
  if (entry && !entry->pointer)
    entry->pointer = copy_module(module, image);
  module->handle = entry ? entry->pointer : NULL;
  lock_release(&lock);
  return module->handle;
}

static bool is_named(const char *patterns, const struct function *function) {
  return *patterns && (name_matches(patterns, function->name, function->language) ||
                       name_matches(patterns, function->linkage_name, function->language));
}

static struct function *copy_function(const struct module *module, const uint8_t *packed,
                                      uintptr_t address) {
  struct function *function = arena_allocate(&arena, sizeof *function);
  const struct mprof_tables *tables = unpack_tables(&arena, packed);
  if (!function || !tables)
    return NULL;
  *function = (struct function){.next = functions,
                                .module = module,
                                .name = module->info.strings + tables->name,
                                .linkage_name = module->info.strings + tables->linkage_name,
                                .language = &languages[tables->language],
                                .address = address,
                                .code = module->code + tables->code_offset,
                                .number = function_count++,
                                .first_site = site_count};
  const void *next = tables + 1;
#define LOCATE(table)                                                                              \
  function->table##_count = tables->table##_count;                                                 \
  function->table##s = next;                                                                       \
  next = function->table##s + tables->table##_count;
  MPROF_TABLES(LOCATE)
#undef LOCATE
  (void)next;
  site_count += function->site_count;
  function->flags = (is_named(settings.toggle, function) ? FUNCTION_TOGGLED : 0) |
                    (is_named(settings.skip, function) ? FUNCTION_SKIPPED : 0) |
                    (is_watched(function) ? FUNCTION_WATCHED : 0);
  functions = function;
  return function;
}

const struct function *program_add_function(struct mprof_function *function, uintptr_t address) {
  if (function->handle)
    return function->handle;
  const struct module *module = program_add_module(function->module);
  if (!module)
    return NULL;
  uint64_t contents = hash_bytes(function->tables, function->tables_size);
  lock_acquire(&lock);
  struct map_entry *entry =
      map_insert(&known, (struct map_key){(uintptr_t)function, contents ^ (uintptr_t)module});
  if (entry && !entry->pointer)
    entry->pointer = copy_function(module, function->tables, address);
  function->handle = entry ? entry->pointer : NULL;
  lock_release(&lock);
  return function->handle;
}

const struct module *program_modules(void) { return modules; }
const struct function *program_functions(void) { return functions; }
uint64_t program_longest_function(void) { return longest_function; }