/* System calls that bypass the C library, whose wrappers are cancellation points and may have been
 * replaced by the program or by our own interposers. */
#ifndef ARCH_X86_64_SYSTEM_CALL_H
#define ARCH_X86_64_SYSTEM_CALL_H

#include <stddef.h>
#include <sys/syscall.h>

/* Returns minus the error number on failure. Touches neither errno nor a vector register.
 * A sixth argument goes on the stack, where the upper half of an int is garbage. */
long system_call(long number, ...);

/* Maps a file from its start, or anonymous memory if `file` is -1. */
static inline long system_map(size_t size, int protection, int flags, long file) {
  return system_call(SYS_mmap, NULL, size, protection, flags, file, 0L);
}

/* For standing in for the program's own calls of syscall(): fails as that does, with errno. */
long system_call_with_errno(long number, ...);

/* The error number of a result of system_call, or 0. */
static inline int system_error(long result) { return result < 0 ? (int)-result : 0; }

#endif
