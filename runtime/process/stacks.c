#include "runtime/process/stacks.h"

#include "arch/x86_64/signal_frame.h"
#include "arch/x86_64/system_call.h"
#include "runtime/process/process.h"
#include "settings/host.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Generous, because a program's SA_ONSTACK handler runs here too if it set no stack of its own. */
enum { SIGNAL_STACK_SIZE = 128 << 10, GUARD_SIZE = 4096 };

static stack_t current_signal_stack(void) {
  stack_t stack = {.ss_flags = SS_DISABLE};
  system_call(SYS_sigaltstack, NULL, &stack);
  return stack;
}

static void ensure_signal_stack(struct thread *thread) {
  const struct thread_process *process = thread->process;
  stack_t stack = current_signal_stack();
  if (stack.ss_flags & SS_DISABLE && process->signal_stack) {
    stack = (stack_t){.ss_sp = process->signal_stack, .ss_size = SIGNAL_STACK_SIZE};
    system_call(SYS_sigaltstack, &stack, NULL);
  }
  thread->signal_stack = (uintptr_t)stack.ss_sp;
  thread->signal_stack_size = stack.ss_size;
}

void stacks_start_thread(struct thread *thread) {
  struct thread_process *process = thread->process;
  process->signal_stack = pages_allocate(SIGNAL_STACK_SIZE);
  if (process->signal_stack)
    system_call(SYS_mprotect, process->signal_stack, (size_t)GUARD_SIZE, PROT_NONE);
  ensure_signal_stack(thread);
}

void stacks_end_thread(struct thread *thread) {
  struct thread_process *process = thread->process;
  if (thread == thread_current() && current_signal_stack().ss_sp == process->signal_stack)
    system_call(SYS_sigaltstack, &(stack_t){.ss_flags = SS_DISABLE}, NULL);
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

/* Has the kernel read a byte, which extends the stack to it if the limit allows. */
static bool extend_stack_to(uintptr_t address) {
  return system_call(SYS_access, address, F_OK) != -EFAULT;
}

/* Where the main stack would have ended, and where it does since it has grown; or 0. */
static uintptr_t usual_bottom, grown_bottom;

/* The name of the executable is the highest thing on it, but for a null pointer. */
static uintptr_t main_stack_top(void) {
  const char *name = (const char *)getauxval(AT_EXECFN);
  return align_up((uintptr_t)name + strlen(name) + 1 + sizeof(void *), GUARD_SIZE);
}

static bool is_push(const siginfo_t *info, const ucontext_t *context) {
  return info->si_code == SEGV_MAPERR &&
         (uintptr_t)info->si_addr >= interrupted_stack_pointer(context) - RED_ZONE;
}

/* The limit is raised only for a moment, so the program and its children never see it. */
bool stacks_absorb_overflow(const siginfo_t *info, const ucontext_t *context) {
  enum { MOST_GROWTH = 8 };
  uintptr_t top = main_stack_top();
  struct rlimit usual;
  system_call(SYS_getrlimit, RLIMIT_STACK, &usual);
  if (!is_push(info, context) || usual.rlim_cur > top ||
      top - (interrupted_stack_pointer(context) - RED_ZONE) >= MOST_GROWTH * usual.rlim_cur)
    return false;
  usual_bottom = align_up(top - usual.rlim_cur, GUARD_SIZE);
  system_call(SYS_setrlimit, RLIMIT_STACK, &(struct rlimit){usual.rlim_max, usual.rlim_max});
  /* In steps, as a mapping may be in the way. */
  for (rlim_t factor = 2; factor <= MOST_GROWTH; factor++) {
    uintptr_t bottom = align_up(top - min_u64(factor * usual.rlim_cur, usual.rlim_max), GUARD_SIZE);
    if (extend_stack_to(bottom))
      grown_bottom = bottom;
  }
  system_call(SYS_setrlimit, RLIMIT_STACK, &usual);
  return extend_stack_to((uintptr_t)info->si_addr);
}

void stacks_hide_growth(siginfo_t *info, const ucontext_t *context) {
  enum { LARGEST_FRAME = 1 << 20 }; /* the kernel keeps so much free below the stack */
  uintptr_t fault = (uintptr_t)info->si_addr;
  if (is_push(info, context) && fault < grown_bottom && grown_bottom - fault <= LARGEST_FRAME)
    info->si_addr = (void *)(fault + (usual_bottom - grown_bottom));
}

/* False if the stack is the program's own. */
static bool enlarge(pthread_attr_t *attributes) {
  enum { GROWTH = 4 };
  void *bottom;
  size_t size;
  pthread_attr_getstack(attributes, &bottom, &size);
  if ((uintptr_t)bottom + size)
    return false;
  pthread_attr_getstacksize(attributes, &size);
  return size <= SIZE_MAX / GROWTH && pthread_attr_setstacksize(attributes, GROWTH * size) == 0;
}

/* It costs only address space, so we do it unless that is limited. */
int stacks_create_thread(__typeof__(pthread_create) *create, pthread_t *created,
                         const pthread_attr_t *attributes, void *(*function)(void *),
                         void *argument) {
  const struct thread *thread = thread_current();
  struct thread_process *process = thread ? thread->process : NULL;
  pthread_attr_t larger;
  if (!process || process->in_creation || host_resource_limit() != RLIM_INFINITY ||
      (!attributes && pthread_getattr_default_np(&larger) != 0))
    return create(created, attributes, function, argument);
  if (attributes)
    larger = *attributes;
  process->in_creation = true;
  int error = enlarge(&larger) ? create(created, &larger, function, argument) : EAGAIN;
  if (error == EAGAIN)
    error = create(created, attributes, function, argument);
  process->in_creation = false;
  if (!attributes)
    pthread_attr_destroy(&larger);
  return error;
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
