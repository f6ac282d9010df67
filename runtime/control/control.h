/* What the API needs of the rest of control, beyond runtime/core/layers.h. */
#ifndef RUNTIME_CONTROL_CONTROL_H
#define RUNTIME_CONTROL_CONTROL_H

#include "runtime/control/chains.h"

/* For a task of the thread: advances its chains, and arranges for whatever is due next. */
void control_notice(struct thread *thread, struct occurrence occurrence);

/* Whether some alarm waits for memprof_mark. */
bool control_wants_marks(void);

#endif
