#include "runtime/process/syscall_wrapper.h"

#include "arch/x86_64/system_call.h"
#include "runtime/process/ending.h"
#include "runtime/process/process.h"

#include <sched.h>
#include <unistd.h>

static bool is_fork(long number, long flags, long stack) {
  return number == SYS_fork ||
         (number == SYS_clone && !(flags & (CLONE_VM | CLONE_SETTLS)) && !stack);
}

long wrap_syscall(long number, long first, long second, long third, long fourth, long fifth,
                  long sixth) {
  if (is_fork(number, first, second)) {
    process_before_fork();
    long child = system_call_with_errno(number, first, second, third, fourth, fifth);
    (child ? process_after_fork_in_parent : process_after_fork_in_child)();
    return child;
  }
  if (number == SYS_execve || number == SYS_execveat) {
    ending_expect("replaced by exec");
    long result = system_call_with_errno(number, first, second, third, fourth, fifth);
    ending_cancel();
    return result;
  }
  if (number == SYS_exit_group)
    end_run_by_exit((int)first);
  /* This ends the process only if no other thread is left. If one is, it writes again. */
  if (number == SYS_exit && system_call(SYS_gettid) == system_call(SYS_getpid))
    end_run((struct outcome){.how = "left its main thread", .status = NO_STATUS});
  /* A tail call, since the child of a vfork or a clone may return on the parent's stack. */
  return system_call_with_errno(number, first, second, third, fourth, fifth, sixth);
}
