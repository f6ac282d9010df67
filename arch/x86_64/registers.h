/* Keeping the program's registers while our code runs in the middle of its own. */
#ifndef ARCH_X86_64_REGISTERS_H
#define ARCH_X86_64_REGISTERS_H

#include <stdbool.h>
#include <stdint.h>

/* For a hook-safe function in a file that is not. The section lets a test and a check find it. */
#define HOOK_SAFE __attribute__((target("general-regs-only"), section("mprof_hook_safe")))

/* Whether a function was declared HOOK_SAFE. */
#define IS_HOOK_SAFE(function) is_in_hook_safe_section((const char *)(function))
static inline bool is_in_hook_safe_section(const char *code) {
  extern const char __start_mprof_hook_safe[] __attribute__((weak, visibility("hidden")));
  extern const char __stop_mprof_hook_safe[] __attribute__((weak, visibility("hidden")));
  return code >= __start_mprof_hook_safe && code < __stop_mprof_hook_safe;
}

/* Subtracts 1 in a single instruction, which no signal handler can come in the middle of. Returns
 * whether anything is left. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes it */
static inline bool decrement_indivisibly(volatile uint32_t *count) {
  bool is_nonzero;
  __asm__ volatile("subl $1, %0" : "+m"(*count), "=@ccnz"(is_nonzero) : : "memory");
  return is_nonzero;
}

/* Finds out which registers there are. Must come before run_isolated. */
void registers_start(void);

/* Calls a function on another stack, or on this one if that is NULL, with the program's vector and
 * floating-point state put aside and floating-point exceptions masked. */
void run_isolated(void *first, void *second, void (*function)(void *first, void *second),
                  char *stack_top);

#endif
