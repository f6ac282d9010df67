/* DEBUG_CHECK(condition) states an invariant. It is tested in a build with MEMPROF_CHECKS, and
 * costs nothing otherwise. It is safe anywhere, in a hook too. */
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include "arch/x86_64/system_call.h"

#include <unistd.h>

#ifdef MEMPROF_CHECKS
#define CHECK_TEXT(line) #line
#define CHECK_MESSAGE(line, text) "memprof: " __FILE__ ":" CHECK_TEXT(line) ": not true: " text "\n"
#define DEBUG_CHECK(condition)                                                                     \
  ((condition) ? (void)0                                                                           \
               : check_failed(CHECK_MESSAGE(__LINE__, #condition),                                 \
                              sizeof CHECK_MESSAGE(__LINE__, #condition) - 1))
#else
#define DEBUG_CHECK(condition) ((void)(0 && (condition)))
#endif

/* Ends the process at once: a signal would reach handlers that rely on the invariant. */
static inline _Noreturn void check_failed(const char *message, size_t size) {
  enum { STATUS_INTERNAL_ERROR = 70 };
  system_call(SYS_write, STDERR_FILENO, message, size);
  system_call(SYS_exit_group, STATUS_INTERNAL_ERROR);
  __builtin_unreachable();
}

#endif
