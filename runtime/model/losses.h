/* What the run did not see, or not exactly, for the notes of the report. */
#ifndef RUNTIME_MODEL_LOSSES_H
#define RUNTIME_MODEL_LOSSES_H

#include "profile/profile.h"

/* The sentence must be a literal; equal ones are counted together. Safe anywhere. */
void note_loss(const char *sentence, uint64_t count);

void losses_collect(struct profile *profile);
void losses_reset(void);

#endif
