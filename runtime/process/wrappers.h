/* How each kind of function in redirects.def is wrapped: WRAP_kind(wrapper, original) defines
 * `wrapper`. Redirects and interposers are both made from these. A call may pass through one of
 * each, which has the same effect as passing through one. */
#ifndef RUNTIME_PROCESS_WRAPPERS_H
#define RUNTIME_PROCESS_WRAPPERS_H

#include "runtime/process/deferral.h"
#include "runtime/process/ending.h"
#include "runtime/process/exec.h"
#include "runtime/process/process.h"
#include "runtime/process/signals.h"
#include "runtime/process/stacks.h"
#include "runtime/process/syscall_wrapper.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define WRAP_EXIT(wrapper, original)                                                               \
  void wrapper(int status) {                                                                       \
    end_run_by_exit(status);                                                                       \
    original(status);                                                                              \
  }

/* For a fork that runs no handlers. */
#define WRAP_FORK(wrapper, original)                                                               \
  pid_t wrapper(void) {                                                                            \
    process_before_fork();                                                                         \
    pid_t child = original();                                                                      \
    (child ? process_after_fork_in_parent : process_after_fork_in_child)();                        \
    return child;                                                                                  \
  }

#define WRAP_CLONE(wrapper, original)                                                              \
  int wrapper(int (*function)(void *), void *stack, int flags, void *argument, pid_t *parent_tid,  \
              void *tls, pid_t *child_tid) {                                                       \
    if (flags & (CLONE_VM | CLONE_SETTLS) || !function)                                            \
      return original(function, stack, flags, argument, parent_tid, tls, child_tid);               \
    process_before_fork();                                                                         \
    int child = original(process_run_clone, stack, flags,                                          \
                         &(struct clone_start){function, argument}, parent_tid, tls, child_tid);   \
    process_after_fork_in_parent();                                                                \
    return child;                                                                                  \
  }

#define WRAP_SYSCALL(wrapper, original)                                                            \
  long wrapper(long number, long a, long b, long c, long d, long e, long f) {                      \
    return wrap_syscall(number, a, b, c, d, e, f);                                                 \
  }

#define WRAP_CREATE_THREAD(wrapper, original)                                                      \
  int wrapper(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),      \
              void *argument) {                                                                    \
    return stacks_create_thread(original, thread, attributes, function, argument);                 \
  }

#define WRAP_CANCEL_TYPE(wrapper, original)                                                        \
  int wrapper(int type, int *old) {                                                                \
    if (type == PTHREAD_CANCEL_ASYNCHRONOUS)                                                       \
      defer_cancellation();                                                                        \
    return original(type, old);                                                                    \
  }

#define WRAP_LEAVING(wrapper, parameters, expect, call)                                            \
  int wrapper parameters {                                                                         \
    expect;                                                                                        \
    int result = call;                                                                             \
    ending_cancel();                                                                               \
    return result;                                                                                 \
  }

/* Its parent leaves through the C library's own _exit. */
#define WRAP_DAEMON(wrapper, original)                                                             \
  WRAP_LEAVING(wrapper, (int stay, int keep_files), ending_expect("called daemon"),                \
               original(stay, keep_files))
#define WRAP_EXECV(wrapper, original)                                                              \
  WRAP_LEAVING(wrapper, (const char *path, char *const argv[]), exec_expect_path(path),            \
               original(path, argv))
#define WRAP_EXECVP(wrapper, original)                                                             \
  WRAP_LEAVING(wrapper, (const char *file, char *const argv[]), exec_expect_search(file),          \
               original(file, argv))
#define WRAP_EXECVE(wrapper, original)                                                             \
  WRAP_LEAVING(wrapper, (const char *path, char *const argv[], char *const envp[]),                \
               exec_expect_path(path), original(path, argv, envp))
#define WRAP_EXECVPE(wrapper, original)                                                            \
  WRAP_LEAVING(wrapper, (const char *file, char *const argv[], char *const envp[]),                \
               exec_expect_search(file), original(file, argv, envp))
#define WRAP_FEXECVE(wrapper, original)                                                            \
  WRAP_LEAVING(wrapper, (int descriptor, char *const argv[], char *const envp[]),                  \
               ending_expect("replaced by exec"), original(descriptor, argv, envp))

#define WRAP_EXECVEAT(wrapper, original)                                                           \
  WRAP_LEAVING(wrapper,                                                                            \
               (int folder, const char *path, char *const argv[], char *const envp[], int flags),  \
               ending_expect("replaced by exec"), original(folder, path, argv, envp, flags))

#define WRAP_EXEC_LIST(wrapper, kind)                                                              \
  int wrapper(const char *file, const char *first, ...) {                                          \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    int result = exec_list(kind, file, first, rest);                                               \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }

#define WRAP_EXECL(wrapper, original) WRAP_EXEC_LIST(wrapper, EXEC_LIST_PLAIN)
#define WRAP_EXECLP(wrapper, original) WRAP_EXEC_LIST(wrapper, EXEC_LIST_SEARCH)
#define WRAP_EXECLE(wrapper, original) WRAP_EXEC_LIST(wrapper, EXEC_LIST_ENVIRONMENT)

#define WRAP_SIGACTION(wrapper, original)                                                          \
  int wrapper(int number, const struct sigaction *action, struct sigaction *old) {                 \
    int result = original(number, action, old);                                                    \
    if (result == 0)                                                                               \
      signals_adopt(number, old);                                                                  \
    return result;                                                                                 \
  }

#define WRAP_SIGNAL(wrapper, original)                                                             \
  sighandler_t wrapper(int number, sighandler_t handler) {                                         \
    struct sigaction old = {.sa_handler = original(number, handler)};                              \
    if (old.sa_handler != SIG_ERR)                                                                 \
      signals_adopt(number, &old);                                                                 \
    return old.sa_handler;                                                                         \
  }

#define WRAP_SIGALTSTACK(wrapper, original)                                                        \
  int wrapper(const stack_t *stack, stack_t *old) {                                                \
    int result = original(stack, old);                                                             \
    if (result == 0)                                                                               \
      stacks_adopt(old);                                                                           \
    return result;                                                                                 \
  }

/* These two have an original only if a sanitizer is linked too, and then it alone answers. */
__attribute__((weak, visibility("default"))) void
__sanitizer_start_switch_fiber(void **saved, const void *bottom, size_t size);
__attribute__((weak, visibility("default"))) void
__sanitizer_finish_switch_fiber(void *saved, const void **old_bottom, size_t *old_size);

#define WRAP_START_FIBER(wrapper, original)                                                        \
  void wrapper(void **saved, const void *bottom, size_t size) {                                    \
    if (original)                                                                                  \
      original(saved, bottom, size);                                                               \
    else                                                                                           \
      fiber_start_switch(saved, bottom, size);                                                     \
  }

#define WRAP_FINISH_FIBER(wrapper, original)                                                       \
  void wrapper(void *saved, const void **old_bottom, size_t *old_size) {                           \
    if (original)                                                                                  \
      original(saved, old_bottom, old_size);                                                       \
    else                                                                                           \
      fiber_finish_switch(old_bottom, old_size);                                                   \
  }

/* sigset, which programs still call. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#endif
