/* Memory straight from the kernel. malloc would move the program's heap, and so change its misses.
 * Everything here is zeroed, keeps errno and is safe in a signal handler. */
#ifndef SUPPORT_MEMORY_H
#define SUPPORT_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline uint64_t min_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t max_u64(uint64_t a, uint64_t b) { return a > b ? a : b; }
/* value * part / whole, to the nearest; 0 if the whole is. */
static inline uint64_t scale_u64(uint64_t value, uint64_t part, uint64_t whole) {
  return whole ? (uint64_t)(((unsigned __int128)value * part + whole / 2) / whole) : 0;
}
static inline uint64_t align_up(uint64_t value, uint64_t power_of_two) {
  return (value + power_of_two - 1) & -power_of_two;
}

/* Sets the most that may be held at once, and returns the previous limit. */
size_t memory_set_limit(size_t bytes);
size_t memory_in_use(void);

enum { HUGE_PAGE = 2 << 20 };

/* NULL at the limit, or if the kernel refuses. From HUGE_PAGE up, it asks for huge pages. */
void *pages_allocate(size_t size);
void pages_release(void *pages, size_t size);

/* Many small objects that die together. Zero-initialise it; one thread uses it at a time. */
struct arena {
  struct arena_chunk *chunks;
  char *next, *end;
};

/* Aligned to 16 bytes; NULL like pages_allocate. */
void *arena_allocate(struct arena *arena, size_t size);
void arena_release(struct arena *arena);

/* A growing array of items of one size, which may move. Zero-initialise it. */
struct vector {
  void *items;
  size_t count, bytes;
};

/* Appends `count` items and returns the first; NULL like pages_allocate. They are zero unless the
 * caller has lowered vector->count over them. */
void *vector_extend(struct vector *vector, size_t item_size, size_t count);
void vector_release(struct vector *vector);

#endif
