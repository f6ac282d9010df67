#include "runtime/model/thread.h"

struct thread unstarted_thread;
_Thread_local struct thread *current_thread __attribute__((tls_model("initial-exec"))) =
    &unstarted_thread;
bool threads_are_many;

static struct thread *_Atomic first_thread;

struct thread *threads_first(void) {
  return first_thread;
}

void threads_append(struct thread *thread) {
  struct thread *_Atomic *end = &first_thread;
  while (*end)
    end = &(*end)->next;
  *end = thread;
}

void threads_keep_only(struct thread *thread) {
  first_thread = thread;
  thread->next = NULL;
}
