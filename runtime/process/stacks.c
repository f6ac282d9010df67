#include "runtime/process/stacks.h"

#include "runtime/process/process.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Generous, because a program's SA_ONSTACK handler runs here too if it set no stack of its own. */
enum { SIGNAL_STACK_SIZE = 128 << 10, GUARD_SIZE = 4096 };

static stack_t current_signal_stack(void) {
  stack_t stack = {.ss_flags = SS_DISABLE};
  syscall(SYS_sigaltstack, NULL, &stack);
  return stack;
}

static void ensure_signal_stack(struct thread *thread) {
  const struct thread_process *process = thread->process;
  stack_t stack = current_signal_stack();
  if (stack.ss_flags & SS_DISABLE && process->signal_stack) {
    stack = (stack_t){.ss_sp = process->signal_stack, .ss_size = SIGNAL_STACK_SIZE};
    syscall(SYS_sigaltstack, &stack, NULL);
  }
  thread->signal_stack = (uintptr_t)stack.ss_sp;
  thread->signal_stack_size = stack.ss_size;
}

void stacks_start_thread(struct thread *thread) {
  struct thread_process *process = thread->process;
  process->signal_stack = pages_allocate(SIGNAL_STACK_SIZE);
  if (process->signal_stack)
    syscall(SYS_mprotect, process->signal_stack, (size_t)GUARD_SIZE, PROT_NONE);
  ensure_signal_stack(thread);
}

void stacks_end_thread(struct thread *thread) {
  struct thread_process *process = thread->process;
  if (thread == thread_current() && current_signal_stack().ss_sp == process->signal_stack)
    syscall(SYS_sigaltstack, &(stack_t){.ss_flags = SS_DISABLE}, NULL);
  pages_release(process->signal_stack, SIGNAL_STACK_SIZE);
  process->signal_stack = NULL;
}

void stacks_adopt(stack_t *old) {
  struct thread *thread = thread_current();
  const struct thread_process *process = thread ? thread->process : NULL;
  if (!process)
    return;
  if (old && old->ss_sp == process->signal_stack)
    *old = (stack_t){.ss_flags = SS_DISABLE};
  if (process_is_ours())
    ensure_signal_stack(thread);
}

/* Contexts heal by themselves after a switch. What is left to do is to tell a fiber which stack it
 * came from, since that is how libraries learn the bounds of a thread's own. */

void fiber_start_switch(void **saved, const void *bottom, size_t size) {
  if (saved)
    *saved = NULL;
  struct thread *thread = thread_current();
  struct thread_process *process = thread ? thread->process : NULL;
  if (process)
    process->next_fiber = (struct fiber_stack){bottom, size};
}

static struct fiber_stack own_stack(void) {
  int saved_errno = errno;
  void *bottom = NULL;
  size_t size = 0;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
  }
  errno = saved_errno;
  return (struct fiber_stack){bottom, size};
}

void fiber_finish_switch(const void **old_bottom, size_t *old_size) {
  struct thread *thread = thread_current();
  struct thread_process *process = thread ? thread->process : NULL;
  struct fiber_stack old = {0};
  if (process) {
    old = process->fiber;
    process->fiber = process->next_fiber;
  }
  if (!old.bottom && (old_bottom || old_size))
    old = own_stack();
  if (old_bottom)
    *old_bottom = old.bottom;
  if (old_size)
    *old_size = old.size;
}
