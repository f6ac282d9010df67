/* The other end of note_loss. */
#ifndef RUNTIME_CORE_LOSSES_H
#define RUNTIME_CORE_LOSSES_H

#include "report/profile.h"

void losses_collect(struct profile *profile);
void losses_reset(void);

#endif
