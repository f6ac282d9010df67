/* Signals as the kernel delivers them. */
#ifndef ARCH_X86_64_SIGNAL_FRAME_H
#define ARCH_X86_64_SIGNAL_FRAME_H

#include <signal.h>
#include <stdint.h>

/* The argument of rt_sigaction. */
struct kernel_action {
  void (*handler)(int number, siginfo_t *info, void *context);
  unsigned long flags;
  void (*restorer)(void);
  uint64_t mask;
};

/* A flag of a kernel_action whose restorer is return_from_signal. */
enum { HAS_RESTORER = 0x04000000 };
void return_from_signal(void);

/* The bytes below the stack pointer that a function may use. */
enum { RED_ZONE = 128 };

static inline uintptr_t interrupted_stack_pointer(const ucontext_t *context) {
  return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

/* For a signal handler: whether the kernel called it, which puts the context just above the return
 * address. Code that has saved a handler may call it from its own, with any arguments. */
#define CALLED_BY_KERNEL(context) ((void **)__builtin_frame_address(0) + 2 == (void **)(context))

#endif
