#include "runtime/data/globals.h"

#include "arch/x86_64/system_call.h"
#include "runtime/data/objects.h"
#include "runtime/data/pools.h"
#include "runtime/events/analysis.h"
#include "support/paths.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct lock lock;
static const struct module *_Atomic newest_known;
static struct arena arena;

/* Static variables of different source files may have the same symbol. */
static struct map_key symbol_key(const char *symbol, const char *source) {
  const char *renamed_by_lto = strstr(symbol, ".llvm.");
  size_t length = renamed_by_lto ? (size_t)(renamed_by_lto - symbol) : strlen(symbol);
  return (struct map_key){hash_bytes(symbol, length),
                          hash_bytes(base_name(source), strlen(base_name(source)))};
}

/* A common block of Fortran is one symbol with several variables. */
struct variable {
  struct object object;
  uint64_t offset;
  const struct variable *next;
};

static bool list_globals(struct map *listed, const struct module *module) {
  const char *original = module->info.strings + module->info.globals;
  size_t size = strlen(original) + 1;
  char *rest = arena_allocate(&arena, size);
  if (!rest)
    return false;
  memcpy(rest, original, size);
  for (struct variable *last = NULL; *rest;) {
    const char *symbol = strsep(&rest, "\t");
    struct variable *variable = arena_allocate(&arena, sizeof *variable);
    if (!variable)
      return false;
    *variable = (struct variable){.object = {.kind = OBJECT_GLOBAL, .function = ""}};
    struct object *object = &variable->object;
    object->name = strsep(&rest, "\t");
    object->file = strsep(&rest, "\t");
    object->line = (uint32_t)strtoul(strsep(&rest, "\t"), NULL, 10);
    object->storage = (uint32_t)strtoul(strsep(&rest, "\t"), NULL, 10);
    variable->offset = strtoul(strsep(&rest, "\n"), NULL, 10);
    if (last && variable->offset)
      last->next = variable;
    last = variable;
    if (variable->offset)
      continue;
    const char *sources[] = {module->info.strings + module->info.source, ""};
    for (size_t index = 0; index < COUNT_OF(sources); index++) {
      struct map_entry *entry = map_insert(listed, symbol_key(symbol, sources[index]));
      if (!entry)
        return false;
      entry->pointer = variable;
    }
  }
  return true;
}

struct image {
  const char *bytes;
  size_t size;
};

static struct image map_image(const char *path) {
  long file = system_call(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return (struct image){0};
  long size = system_call(SYS_lseek, file, 0, SEEK_END);
  long bytes = system_map(size, PROT_READ, MAP_PRIVATE, file);
  system_call(SYS_close, file);
  return bytes < 0 ? (struct image){0} : (struct image){(const char *)bytes, (size_t)size};
}

static const void *part_of(struct image image, uint64_t offset, uint64_t size) {
  return size && offset <= image.size && size <= image.size - offset ? image.bytes + offset : NULL;
}

struct symbols {
  const Elf64_Sym *entries;
  const char *names;
  size_t count, names_size;
};

/* Empty if the image has no such table. */
static struct symbols find_symbols(struct image image, uint32_t type) {
  const Elf64_Ehdr *header = part_of(image, 0, sizeof *header);
  if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
    return (struct symbols){0};
  const Elf64_Shdr *sections = part_of(image, header->e_shoff, header->e_shnum * sizeof *sections);
  for (size_t index = 0; sections && index < header->e_shnum; index++) {
    const Elf64_Shdr *table = &sections[index];
    if (table->sh_type != type || table->sh_link >= header->e_shnum)
      continue;
    const Elf64_Shdr *names = &sections[table->sh_link];
    struct symbols symbols = {part_of(image, table->sh_offset, table->sh_size),
                              part_of(image, names->sh_offset, names->sh_size),
                              table->sh_size / sizeof(Elf64_Sym), names->sh_size};
    if (symbols.entries && symbols.names && !symbols.names[symbols.names_size - 1])
      return symbols;
  }
  return (struct symbols){0};
}

static bool place_globals(struct ranges *owners, const struct map *listed, struct symbols symbols,
                          uintptr_t base) {
  const char *source = "";
  for (size_t index = 0; index < symbols.count; index++) {
    const Elf64_Sym *symbol = &symbols.entries[index];
    const char *name = symbol->st_name < symbols.names_size ? symbols.names + symbol->st_name : "";
    if (ELF64_ST_TYPE(symbol->st_info) == STT_FILE)
      source = name;
    if (ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT || symbol->st_shndx == SHN_UNDEF)
      continue;
    bool is_local = ELF64_ST_BIND(symbol->st_info) == STB_LOCAL;
    const struct map_entry *entry = is_local ? map_find(listed, symbol_key(name, source)) : NULL;
    if (!entry)
      entry = map_find(listed, symbol_key(name, ""));
    for (const struct variable *each = entry ? entry->pointer : NULL; each; each = each->next) {
      uint64_t end = min_u64(each->next ? each->next->offset : UINT64_MAX, symbol->st_size);
      struct object object = each->object;
      object.size = end - min_u64(each->offset, end);
      if (!ranges_set(owners, base + symbol->st_value + each->offset, object.size,
                      owner_of(data_add_object(object), object.storage)))
        return false;
    }
  }
  return true;
}

static bool read_image(struct ranges *owners, const struct map *listed,
                       const struct module *module) {
  struct image image = map_image(module->image);
  struct symbols symbols = find_symbols(image, SHT_SYMTAB);
  if (!symbols.count) {
    note_loss("A program or library is stripped or unreadable, so some of its globals go by the "
              "names that accesses use.",
              1);
    symbols = find_symbols(image, SHT_DYNSYM);
  }
  bool placed = place_globals(owners, listed, symbols, module->image_base);
  if (image.bytes)
    system_call(SYS_munmap, image.bytes, image.size);
  return placed;
}

bool globals_update(struct ranges *owners) {
  if (program_modules() == newest_known)
    return true;
  lock_acquire(&lock);
  const struct module *newest = program_modules(), *known = newest_known;
  struct map listed = {0};
  bool has_memory = true;
  /* The modules of one image attach one after another, so its table is read once for them all. */
  for (const struct module *module = newest; has_memory && module != known; module = module->next) {
    has_memory = list_globals(&listed, module);
    if (module->next != known && module->next->image_base == module->image_base)
      continue;
    has_memory = has_memory && (!listed.count || read_image(owners, &listed, module));
    map_release(&listed);
  }
  map_release(&listed);
  newest_known = newest;
  lock_release(&lock);
  return has_memory;
}
