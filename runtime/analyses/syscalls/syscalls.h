/* For the code that counts system calls. */
#ifndef RUNTIME_ANALYSES_SYSCALLS_SYSCALLS_H
#define RUNTIME_ANALYSES_SYSCALLS_SYSCALLS_H

#include "runtime/tally/timing.h"

extern struct analysis syscalls_analysis;

#endif
