/* The allocators, for libraries that were not instrumented. new, strdup and the rest end up here,
 * so they need no interposers of their own. */
#include "memprof/library.h"
#include "runtime/analyses/allocs/allocs.h"
#include "runtime/libc/heap.h"
#include "runtime/libc/interpose.h"

/* The thread to charge, or NULL. An allocator may be built on another, or on mmap. */
static struct thread *begin_allocation(void) {
  struct thread *thread = tally_thread(ANALYSIS_ALLOCS, LIBRARY_ALLOCATES);
  if (!thread || thread->in_allocator)
    return NULL;
  thread->in_allocator = true;
  return thread;
}

static void end_allocation(struct thread *thread, bool succeeded, size_t size) {
  thread->in_allocator = false;
  if (succeeded)
    tally_indirect(thread, &allocs_analysis, size);
}

#define ALLOCATOR(type, name, parameters, arguments, succeeded, bytes)                             \
  DEFINE_NEXT(name)                                                                                \
  static type interposed_##name parameters {                                                       \
    __typeof__(interposed_##name) *next = next_##name();                                           \
    struct thread *thread = begin_allocation();                                                    \
    if (!thread)                                                                                   \
      return next arguments;                                                                       \
    type result = next arguments;                                                                  \
    end_allocation(thread, succeeded, bytes);                                                      \
    return result;                                                                                 \
  }                                                                                                \
  EXPORT_AS(name)

/* clang-format off */
ALLOCATOR(void *, malloc, (size_t size), (size), result, size)
ALLOCATOR(void *, valloc, (size_t size), (size), result, size)
ALLOCATOR(void *, pvalloc, (size_t size), (size), result, size)
ALLOCATOR(void *, calloc, (size_t count, size_t size), (count, size), result, count * size)
ALLOCATOR(void *, realloc, (void *old, size_t size), (old, size), result, size)
ALLOCATOR(void *, memalign, (size_t alignment, size_t size), (alignment, size), result, size)
ALLOCATOR(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), result, size)
ALLOCATOR(int, posix_memalign, (void **block, size_t alignment, size_t size),
          (block, alignment, size), result == 0, size)
/* clang-format on */

void *realloc_behind_ours(void) {
  void *first = dlsym(RTLD_DEFAULT, "realloc");
  return first == (void *)interposed_realloc ? next_realloc() : first;
}
