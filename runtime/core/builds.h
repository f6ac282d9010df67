/* What the report says about how the program was compiled. */
#ifndef RUNTIME_CORE_BUILDS_H
#define RUNTIME_CORE_BUILDS_H

#include "report/profile.h"

void builds_collect(struct profile *profile);

#endif
