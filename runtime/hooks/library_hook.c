/* Probes call this as they would any function, so it need not be hook-safe. */
#include "runtime/hooks/hooks.h"
#include "runtime/libc/library.h"
#include "runtime/model/frames.h"

void library_hook(void *cells, uint64_t site, struct mprof_library_call *call) {
  struct thread *thread = current_thread;
  if (thread->busy) {
    hook_dropped();
    return;
  }
  thread_enter(thread);
  struct frame *frame = own_frame(thread, cells);
  if (frame)
    library_call(thread, frame, (uint32_t)site, call);
  thread_leave(thread);
}
