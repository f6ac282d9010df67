/* Starts and stops collection as MEMPROF_CONTROL and the API say. */
#ifndef RUNTIME_CONTROL_CONTROL_H
#define RUNTIME_CONTROL_CONTROL_H

#include "runtime/control/chains.h"

/* False, with one line in `messages`, if MEMPROF_CONTROL cannot be used. */
bool control_start(struct text *messages);
/* Whether an alarm names this function. Asked once. */
bool control_watches(const struct function *function);

/* For struct thread_observers. */
enum mode control_start_thread(struct thread *thread);
void control_enter(struct thread *thread, const struct function *function);
void control_exit(struct thread *thread, const struct function *function);
void control_deadline(struct thread *thread, uintptr_t address);
void control_end_thread(struct thread *thread);
void control_forked(struct thread *self);

/* Calls the program's handlers of events. Runs outside any task. */
void control_run_callbacks(struct thread *thread);
void control_collect(struct profile *profile);

/* What memprof.h calls. */
extern void *const control_api;

/* For a task of the thread: advances its chains, and arranges for whatever is due next. */
void control_notice(struct thread *thread, struct occurrence occurrence);

/* Whether some alarm waits for memprof_mark. */
bool control_wants_marks(void);

#endif
