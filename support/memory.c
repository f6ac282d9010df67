#include "support/memory.h"

#include "arch/x86_64/system_call.h"

#include <stdatomic.h>
#include <sys/mman.h>

enum { PAGE = 4096, FIRST_CHUNK = 16 << 10, LARGEST_CHUNK = 4 << 20 };

struct arena_chunk {
  struct arena_chunk *previous;
  size_t size;
};

static atomic_size_t limit = SIZE_MAX, in_use;

size_t memory_set_limit(size_t bytes) { return atomic_exchange(&limit, bytes); }
size_t memory_in_use(void) { return in_use; }

static void *grow_pages(void *old, size_t old_size, size_t size) {
  size_t added = size - old_size;
  long pages = -1;
  if (atomic_fetch_add(&in_use, added) + added <= limit)
    pages = old ? system_call(SYS_mremap, old, old_size, size, MREMAP_MAYMOVE)
                : system_map(size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
  if (pages < 0)
    in_use -= added;
  else if (size >= HUGE_PAGE)
    system_call(SYS_madvise, pages, size, MADV_HUGEPAGE);
  return pages < 0 ? NULL : (void *)pages;
}

void *pages_allocate(size_t size) { return grow_pages(NULL, 0, align_up(size, PAGE)); }

void pages_release(void *pages, size_t size) {
  if (!pages)
    return;
  system_call(SYS_munmap, pages, size);
  in_use -= align_up(size, PAGE);
}

void *arena_allocate(struct arena *arena, size_t size) {
  size = align_up(size, 16);
  if (!arena->chunks || size > (size_t)(arena->end - arena->next)) {
    size_t usual = arena->chunks ? min_u64(2 * arena->chunks->size, LARGEST_CHUNK) : FIRST_CHUNK;
    size_t chunk_size = max_u64(usual, align_up(size + sizeof(struct arena_chunk), PAGE));
    struct arena_chunk *chunk = pages_allocate(chunk_size);
    if (!chunk)
      return NULL;
    *chunk = (struct arena_chunk){arena->chunks, chunk_size};
    *arena = (struct arena){chunk, (char *)(chunk + 1), (char *)chunk + chunk_size};
  }
  arena->next += size;
  return arena->next - size;
}

void arena_release(struct arena *arena) {
  for (struct arena_chunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
    previous = chunk->previous;
    pages_release(chunk, chunk->size);
  }
  *arena = (struct arena){0};
}

void *vector_extend(struct vector *vector, size_t item_size, size_t count) {
  size_t needed = max_u64((vector->count + count) * item_size, 1);
  if (needed > vector->bytes) {
    size_t bytes = align_up(max_u64(needed, vector->bytes + vector->bytes / 2), PAGE);
    void *items = grow_pages(vector->items, vector->bytes, bytes);
    if (!items)
      return NULL;
    vector->items = items;
    vector->bytes = bytes;
  }
  vector->count += count;
  return (char *)vector->items + (vector->count - count) * item_size;
}

void vector_release(struct vector *vector) {
  pages_release(vector->items, vector->bytes);
  *vector = (struct vector){0};
}
