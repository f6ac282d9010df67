/* What the core asks of the layers above it. */
#ifndef RUNTIME_CORE_LAYERS_H
#define RUNTIME_CORE_LAYERS_H

#include "runtime/core/thread.h"
#include "support/text.h"

/* ---- runtime/control. Each function that takes a thread is called in a task of that thread. */

/* False, with one line in `messages`, if MEMPROF_CONTROL cannot be used. */
bool control_start(struct text *messages);
/* Returns the mode to begin in. It may set a deadline. */
enum mode control_start_thread(struct thread *thread);
void control_end_thread(struct thread *thread);
void control_forked(struct thread *self);
/* Whether control_enter and control_exit are wanted for this function. Asked once. */
bool control_watches(const struct function *function);
void control_enter(struct thread *thread, const struct function *function);
void control_exit(struct thread *thread, const struct function *function);
/* The deadline has come, or the thread was interrupted. `address` is the code about to run. The
 * deadline is cleared first. */
void control_deadline(struct thread *thread, uintptr_t address);
/* Runs outside any task, once the thread has left the runtime, if control added BUSY_CALLBACKS. */
void control_run_callbacks(struct thread *thread);
void control_collect(struct profile *profile);
/* What memprof.h calls. */
extern void *const control_api;

/* ---- runtime/process. */

/* Prepares the output and arranges for the profile to be written however the run ends. False,
 * with one line in `messages`, if the program should not start. */
bool process_start(int argc, char **argv, struct text *messages);
void process_start_thread(struct thread *thread);
void process_end_thread(struct thread *thread);
void process_collect(struct profile *profile);
/* Runs outside any task, once the thread has left the runtime: see thread.busy. */
void signals_deliver_deferred(struct thread *thread);
extern void *const process_redirects[];

/* ---- runtime/library. */

/* Called before or after a call listed in library.def, or both. `site` is the first of its two.
 * This is plain C on the program's stack, with the thread busy but not locked. */
void library_call(struct thread *thread, struct frame *frame, uint32_t site,
                  const struct mprof_library_call *call);

#endif
