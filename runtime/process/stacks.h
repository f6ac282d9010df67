/* The stacks that a thread runs on: its own, the alternate one for signals, and fibers'. */
#ifndef RUNTIME_PROCESS_STACKS_H
#define RUNTIME_PROCESS_STACKS_H

#include "runtime/model/thread.h"

#include <pthread.h>
#include <signal.h>

void stacks_start_thread(struct thread *thread);
void stacks_end_thread(struct thread *thread);

/* Called once sigaltstack has succeeded for the program. Hides our stack from `old`, if it is
 * given, and puts ours back if the program now has none. */
void stacks_adopt(stack_t *old);

/* Instrumented functions have larger frames, so the main thread's stack may outgrow its limit. True
 * if that caused this SIGSEGV, and there is now room to go on. */
bool stacks_absorb_overflow(const siginfo_t *info, const ucontext_t *context);

/* If the grown stack has overflowed too, moves the faulting address to below the usual limit. That
 * is how a handler, such as Rust's, tells an overflow from any other fault. */
void stacks_hide_growth(siginfo_t *info, const ucontext_t *context);

/* Another thread's stack cannot grow, so it is made larger from the start. */
int stacks_create_thread(__typeof__(pthread_create) *create, pthread_t *created,
                         const pthread_attr_t *attributes, void *(*function)(void *),
                         void *argument);

void fiber_start_switch(void **saved, const void *bottom, size_t size);
void fiber_finish_switch(const void **old_bottom, size_t *old_size);

#endif
