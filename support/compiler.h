/* Hints for the compiler. */
#ifndef SUPPORT_COMPILER_H
#define SUPPORT_COMPILER_H

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#endif
