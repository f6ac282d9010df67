/* What the report says about how the program was compiled. */
#ifndef RUNTIME_COLLECT_BUILDS_H
#define RUNTIME_COLLECT_BUILDS_H

#include "profile/profile.h"

void builds_collect(struct profile *profile);

#endif
