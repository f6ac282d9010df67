/* The kernel has one of two handlers of ours in place of what the program asked for. on_fatal
 * stands for a default action that kills, and writes the results first. on_caught stands for a
 * handler. Either puts a signal off while its thread is in the runtime, so a handler never sees
 * half-made state and is free to jump out. */
#include "runtime/process/signals.h"

#include "arch/x86_64/signal_frame.h"
#include "arch/x86_64/system_call.h"
#include "runtime/hooks/streams.h"
#include "runtime/output/output.h"
#include "runtime/process/deferral.h"
#include "runtime/process/ending.h"
#include "runtime/process/process.h"
#include "runtime/process/stacks.h"
#include "runtime/process/watchdog.h"

#include <errno.h>
#include <string.h>

/* Those that we catch to write the results. SIGPROF and the real-time signals are left for
 * libraries that look for an unused one. */
#define FATAL(name) [name] = "killed by " #name
static const char *const fatal_endings[NSIG] = {
    FATAL(SIGHUP),  FATAL(SIGINT),  FATAL(SIGQUIT),   FATAL(SIGILL),  FATAL(SIGTRAP),
    FATAL(SIGABRT), FATAL(SIGBUS),  FATAL(SIGFPE),    FATAL(SIGUSR1), FATAL(SIGSEGV),
    FATAL(SIGUSR2), FATAL(SIGPIPE), FATAL(SIGALRM),   FATAL(SIGTERM), FATAL(SIGXCPU),
    FATAL(SIGXFSZ), FATAL(SIGSYS),  FATAL(SIGVTALRM), FATAL(SIGIO),   FATAL(SIGPWR),
};

static struct kernel_action wanted[NSIG]; /* by the program */
static void (*claims[NSIG])(int number);
static struct lock actions_lock; /* taken with signals blocked */

static void on_fatal(int number, siginfo_t *info, void *context);
static void on_caught(int number, siginfo_t *info, void *context);

static uint64_t lock_actions(void) {
  uint64_t mask = block_signals();
  lock_acquire(&actions_lock);
  return mask;
}

static void unlock_actions(uint64_t mask) {
  lock_release(&actions_lock);
  set_signal_mask(mask);
}

static struct kernel_action installed(int number) {
  struct kernel_action action = {0};
  system_call(SYS_rt_sigaction, number, NULL, &action, sizeof action.mask);
  return action;
}

static void install(int number, struct kernel_action action) {
  system_call(SYS_rt_sigaction, number, &action, NULL, sizeof action.mask);
}

static bool is_default(struct kernel_action action) {
  return (uintptr_t)action.handler == (uintptr_t)SIG_DFL;
}

static bool is_handled(struct kernel_action action) {
  return !is_default(action) && (uintptr_t)action.handler != (uintptr_t)SIG_IGN;
}

static bool can_be_fault(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
         number == SIGTRAP || number == SIGSYS;
}

/* What the kernel is given when the program wants this action. */
static struct kernel_action stand_in(int number, struct kernel_action action) {
  if (is_handled(action)) {
    /* A signal that is put off must not use up a one-shot handler, so we reset it ourselves. */
    action.flags = (action.flags | SA_SIGINFO) & ~(unsigned long)SA_RESETHAND;
    action.handler = on_caught;
    return action;
  }
  unsigned long flags = SA_SIGINFO | SA_RESTART | HAS_RESTORER;
  if (claims[number])
    return (struct kernel_action){on_caught, flags, return_from_signal, 0};
  /* The first process of a container dies of nothing but its own faults. */
  bool kills = fatal_endings[number] && (can_be_fault(number) || system_call(SYS_getpid) != 1);
  if (!is_default(action) || !kills)
    return action;
  return (struct kernel_action){on_fatal, flags | (number == SIGSEGV ? SA_ONSTACK : 0),
                                return_from_signal, UINT64_MAX};
}

static void take_over(int number) {
  struct kernel_action action = installed(number);
  if (action.handler == on_caught)
    return;
  if (action.handler != on_fatal)
    wanted[number] = action;
  else if (!is_default(wanted[number]))
    wanted[number] = (struct kernel_action){0}; /* restored by code that we do not see */
  struct kernel_action ours = stand_in(number, wanted[number]);
  if (ours.handler != action.handler)
    install(number, ours);
}

static void disguise(int number, struct sigaction *old) {
  if (old->sa_sigaction != on_caught && old->sa_sigaction != on_fatal)
    return;
  bool is_current = old->sa_sigaction == on_caught || is_default(wanted[number]);
  struct kernel_action action = is_current ? wanted[number] : (struct kernel_action){0};
  /* siginterrupt changes this flag behind our back. */
  unsigned long from_kernel = is_handled(action) ? SA_RESTART : 0;
  old->sa_sigaction = action.handler;
  old->sa_flags = (int)((action.flags & ~from_kernel) | ((unsigned)old->sa_flags & from_kernel));
  old->sa_restorer = action.restorer;
  memcpy(&old->sa_mask, &action.mask, sizeof action.mask);
}

void signals_adopt(int number, struct sigaction *old) {
  if (!process_is_ours()) {
    if (old)
      disguise(number, old);
    return;
  }
  uint64_t mask = lock_actions();
  if (old)
    disguise(number, old);
  take_over(number);
  unlock_actions(mask);
}

/* The C library keeps the first few real-time signals for itself. */
static bool can_catch(int number) {
  return number > 0 && number < NSIG && number != SIGKILL && number != SIGSTOP &&
         (number <= SIGSYS || number >= SIGRTMIN);
}

void signals_start(void) {
  uint64_t mask = lock_actions();
  for (int number = 1; number < NSIG; number++)
    if (can_catch(number))
      take_over(number);
  unlock_actions(mask);
}

void signals_forked(void) { lock_release(&actions_lock); }

bool signals_claim(int number, void (*handler)(int number)) {
  if (!can_catch(number) || can_be_fault(number))
    return false;
  claims[number] = handler;
  signals_adopt(number, NULL);
  return true;
}

bool signal_is_fatal(int number) { return installed(number).handler == on_fatal; }

static bool is_fault(int number, const siginfo_t *info) {
  return can_be_fault(number) && info->si_code > 0;
}

static bool count_stopped_loop(int number, const siginfo_t *info, const ucontext_t *context) {
  return (number == SIGSEGV || number == SIGBUS) && is_fault(number, info) && thread_current() &&
         streams_catch_up(thread_current(), (uintptr_t)info->si_addr,
                          interrupted_stack_pointer(context));
}

static void write_and_default(int number) {
  end_run((struct outcome){
      .how = fatal_endings[number], .status = NO_STATUS, .is_certain = true, .is_instant = true});
  install(number, (struct kernel_action){0});
}

static void on_fatal(int number, siginfo_t *info, void *context) {
  if (!signal_is_fatal(number)) {
    /* A handler that chains to whatever it replaced, unless that was the default. */
    if (can_be_fault(number)) {
      write_and_default(number);
      system_call(SYS_tgkill, system_call(SYS_getpid), system_call(SYS_gettid), number);
      set_signal_mask(~signal_bit(number));
    }
    return;
  }
  if (number == SIGSEGV && stacks_absorb_overflow(info, context))
    return;
  /* A lone thread that crashes is spared a stranger in its core file. */
  if (threads_are_many || !can_be_fault(number))
    watchdog_start(number);
  if (!is_fault(number, info) && signal_defer(number, info, context))
    return;
  if (count_stopped_loop(number, info, context))
    thread_current()->shared.unprobed_loop = NULL;
  write_and_default(number);
  /* The signal strikes again on return, so that a core file shows the program's registers. */
  uint64_t only_this = ~signal_bit(number);
  memcpy(&((ucontext_t *)context)->uc_sigmask, &only_this, sizeof only_this);
  signal_send_again(number, info);
}

/* Returns the program's action, and resets it if it is for one use. */
static struct kernel_action use_action(int number) {
  if (!process_is_ours())
    return wanted[number];
  uint64_t mask = lock_actions();
  struct kernel_action action = wanted[number];
  if (is_handled(action) && action.flags & SA_RESETHAND) {
    wanted[number].handler = NULL;
    install(number, stand_in(number, wanted[number]));
  }
  unlock_actions(mask);
  return action;
}

/* A handler is a child of the thread's root, not of whichever call it happened to interrupt. */
static void run_handler(struct kernel_action action, int number, siginfo_t *info, void *context) {
  struct thread *thread = thread_current();
  if (!thread) {
    action.handler(number, info, context);
    return;
  }
  struct mprof_slot *slot = thread->shared.slot;
  void *api_frame = thread->shared.api_frame;
  /* The stack can overflow in a hook, and the handler of that may never return. */
  uint32_t busy = is_fault(number, info) && !thread->locked_by_self ? thread->busy : 0;
  if (busy)
    thread->busy = 0;
  struct mprof_streams *unprobed_loop = thread->shared.unprobed_loop;
  bool is_uncounted = unprobed_loop && !count_stopped_loop(number, info, context);
  thread->interrupted_loops += is_uncounted;
  thread->shared.unprobed_loop = NULL;
  thread->shared.slot = &thread->root_slot;
  action.handler(number, info, context);
  thread->interrupted_loops -= is_uncounted;
  thread->shared.unprobed_loop = unprobed_loop;
  thread->shared.slot = slot;
  thread->shared.api_frame = api_frame;
  if (busy)
    thread->busy = busy;
}

static void on_caught(int number, siginfo_t *info, void *context) {
  if (!CALLED_BY_KERNEL(context)) {
    if (is_handled(wanted[number]))
      wanted[number].handler(number, info, context);
    return;
  }
  if (number == SIGSEGV && stacks_absorb_overflow(info, context))
    return;
  if (number == SIGSEGV)
    stacks_hide_growth(info, context);
  if (!is_fault(number, info) && signal_defer(number, info, context))
    return;
  signal_restore_order(number, info);
  if (claims[number] && process_is_ours()) {
    int saved_errno = errno;
    claims[number](number);
    errno = saved_errno;
  }
  struct kernel_action action = use_action(number);
  if (is_handled(action)) {
    run_handler(action, number, info, context);
    /* If this is abort, it now resets the action where we cannot see, and tries again. */
    if (number == SIGABRT && info->si_code == SI_TKILL)
      end_run((struct outcome){.how = fatal_endings[number], .status = NO_STATUS});
  } else if (is_default(action) && !claims[number]) {
    /* The action changed under us, or code that we do not see restored a stale one. */
    block_signals();
    install(number, stand_in(number, action));
    signal_send_again(number, info);
  }
}
