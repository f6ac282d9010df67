/* Runs the model of a call that is listed in library.def. */
#ifndef RUNTIME_LIBC_LIBRARY_H
#define RUNTIME_LIBC_LIBRARY_H

#include "runtime/model/thread.h"

/* Called before or after the call, or both. `site` is the first of its two. This is plain C on the
 * program's stack, with the thread busy but not locked. */
void library_call(struct thread *thread, struct frame *frame, uint32_t site,
                  struct mprof_library_call *call);

#endif
