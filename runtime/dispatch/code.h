/* What a block's own code means to the cache and footprint analyses. This is hook-safe code. */
#ifndef RUNTIME_DISPATCH_CODE_H
#define RUNTIME_DISPATCH_CODE_H

#include "runtime/model/thread.h"

/* Returns whether the block's later runs need not be seen, until its gate is armed. */
bool code_fetch(struct thread *thread, struct frame *frame, uint32_t block, uint64_t clock);

#endif
