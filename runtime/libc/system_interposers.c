/* The system calls of library.def, for libraries that were not instrumented. Each takes at most six
 * words in registers, so one shape of function serves them all. */
#include "memprof/library.h"
#include "runtime/analyses/allocs/allocs.h"
#include "runtime/analyses/syscalls/syscalls.h"
#include "runtime/libc/interpose.h"

typedef long wrapper(long first, ...);

static void count_mapping(uint32_t row, const long *arguments) {
  struct thread *thread = tally_thread(ANALYSIS_ALLOCS, LIBRARY_ALLOCATES);
  if (thread && !thread->in_allocator)
    tally_indirect(thread, &allocs_analysis,
                   (uint64_t)arguments[row == LIBRARY_ROW_mremap ? 2 : 1]);
}

static long forward(uint32_t row, wrapper *next, const long *arguments) {
  struct thread *thread = tally_thread(ANALYSIS_SYSCALLS, LIBRARY_SYSTEM);
  uint64_t started = thread ? nanoseconds_now() : 0;
  long result =
      next(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]);
  if (thread)
    tally_indirect(thread, &syscalls_analysis, nanoseconds_now() - started);
  if (library_traits(row) & LIBRARY_ALLOCATES && result != -1)
    count_mapping(row, arguments);
  return result;
}

#define LIBRARY(name, signature, traits, model)
#define SYSTEM_CALL(name, signature, traits, model)                                                \
  DEFINE_NEXT(name)                                                                                \
  static long interposed_##name(long a, long b, long c, long d, long e, long f) {                  \
    return forward(LIBRARY_ROW_##name, next_##name(), (const long[]){a, b, c, d, e, f});           \
  }                                                                                                \
  EXPORT_AS(name)
#include "memprof/library.def"
