#include "runtime/dispatch/records.h"

#include "runtime/dispatch/decoder.h"
#include "runtime/model/task.h"

static void flush_task(struct thread *thread, void *unused) {
  (void)unused;
  thread_flush(thread);
}

void queue_overflow(struct thread *thread) { thread_run(thread, flush_task, NULL); }
