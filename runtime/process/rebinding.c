/* A use of a function is bound either already or later. The first kind is a word that one of its
 * image's relocations has filled. For the second kind, the dynamic loader will read the symbol
 * table of the image that defines the function. Both are overwritten.
 *
 * Wrapping dlopen would not do for later images, since its search path depends on its caller. */
#include "runtime/process/rebinding.h"

#include "arch/x86_64/system_call.h"

#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>

enum { PAGE = 4096 };

struct rebindings {
  const struct rebinding *first, *end;
};

static const Elf64_Phdr *segment_at(const struct dl_phdr_info *image, uint32_t type,
                                    uintptr_t address) {
  for (int index = 0; index < image->dlpi_phnum; index++) {
    const Elf64_Phdr *segment = &image->dlpi_phdr[index];
    if (segment->p_type == type && address - image->dlpi_addr - segment->p_vaddr < segment->p_memsz)
      return segment;
  }
  return NULL;
}

static int protection_of(const struct dl_phdr_info *image, uintptr_t address) {
  /* Once it has relocated an image, the loader protects each page that ends within this segment. */
  if (segment_at(image, PT_GNU_RELRO, address | (PAGE - 1)))
    return PROT_READ;
  uint32_t flags = segment_at(image, PT_LOAD, address)->p_flags;
  return PROT_READ | (flags & PF_W ? PROT_WRITE : 0) | (flags & PF_X ? PROT_EXEC : 0);
}

static void overwrite(const struct dl_phdr_info *image, uintptr_t *word, uintptr_t value) {
  uintptr_t page = (uintptr_t)word & -(uintptr_t)PAGE;
  int protection = protection_of(image, (uintptr_t)word);
  if (system_call(SYS_mprotect, page, (size_t)PAGE, protection | PROT_WRITE) != 0)
    return;
  *word = value;
  system_call(SYS_mprotect, page, (size_t)PAGE, protection);
}

/* 0 if the dynamic section has no such entry. */
static uintptr_t dynamic_value(const struct dl_phdr_info *image, int64_t tag) {
  for (int index = 0; index < image->dlpi_phnum; index++) {
    if (image->dlpi_phdr[index].p_type != PT_DYNAMIC)
      continue;
    const Elf64_Dyn *entry = (void *)(image->dlpi_addr + image->dlpi_phdr[index].p_vaddr);
    for (; entry->d_tag != DT_NULL; entry++)
      if (entry->d_tag == tag)
        return entry->d_un.d_val;
  }
  return 0;
}

/* The loader adds the image's base to these entries, unless they are read-only. */
static void *dynamic_table(const struct dl_phdr_info *image, int64_t tag) {
  uintptr_t value = dynamic_value(image, tag);
  return (void *)(value && value < image->dlpi_addr ? image->dlpi_addr + value : value);
}

static void rebind_uses(const struct dl_phdr_info *image, struct rebindings all, int64_t table_tag,
                        int64_t size_tag) {
  const Elf64_Sym *symbols = dynamic_table(image, DT_SYMTAB);
  const Elf64_Rela *relocations = dynamic_table(image, table_tag);
  size_t count = dynamic_value(image, size_tag) / sizeof *relocations;
  for (size_t index = 0; index < count; index++) {
    size_t symbol = ELF64_R_SYM(relocations[index].r_info);
    uintptr_t *word = (uintptr_t *)(image->dlpi_addr + relocations[index].r_offset);
    if (!symbol || ELF64_ST_TYPE(symbols[symbol].st_info) == STT_OBJECT ||
        (uintptr_t)word % sizeof *word)
      continue;
    for (const struct rebinding *function = all.first; function != all.end; function++)
      if (function->original && *word == (uintptr_t)function->original)
        overwrite(image, word, (uintptr_t)function->replacement);
  }
}

/* The hash table's header. A filter follows, then the buckets, then a word for each symbol. */
struct gnu_hash {
  uint32_t bucket_count, first_symbol, filter_words, filter_shift;
  uint64_t filter[];
};

static uint32_t gnu_hash_of(const char *name) {
  uint32_t hash = 5381;
  while (*name)
    hash = hash * 33 + (unsigned char)*name++;
  return hash;
}

/* A function has a symbol for each of its versions, all in one bucket. */
static void rebind_definition(const struct dl_phdr_info *image, const struct rebinding *function) {
  const struct gnu_hash *table = dynamic_table(image, DT_GNU_HASH);
  if (!table)
    return;
  Elf64_Sym *symbols = dynamic_table(image, DT_SYMTAB);
  const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_words);
  const uint32_t *hashes = buckets + table->bucket_count;
  uint32_t index = buckets[gnu_hash_of(function->name) % table->bucket_count];
  for (bool is_last = !index; !is_last; is_last = hashes[index++ - table->first_symbol] & 1)
    if (image->dlpi_addr + symbols[index].st_value == (uintptr_t)function->original)
      overwrite(image, &symbols[index].st_value,
                (uintptr_t)function->replacement - image->dlpi_addr);
}

static int rebind_image(struct dl_phdr_info *image, size_t size, void *argument) {
  (void)size;
  struct rebindings all = *(struct rebindings *)argument;
  for (const struct rebinding *function = all.first; function != all.end; function++)
    if (segment_at(image, PT_LOAD, (uintptr_t)function->original))
      rebind_definition(image, function);
  rebind_uses(image, all, DT_RELA, DT_RELASZ);
  rebind_uses(image, all, DT_JMPREL, DT_PLTRELSZ);
  return 0;
}

void rebind(const struct rebinding *functions, size_t count) {
  dl_iterate_phdr(rebind_image, &(struct rebindings){functions, functions + count});
}
