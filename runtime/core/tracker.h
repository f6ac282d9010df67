/* Follows a thread through the tree, and makes the entries, iterations and exits that analyses see.
 *
 * It never assumes that calls return. Each block says where it is, and the stack of activations is
 * brought into line with that, which heals exceptions, longjmp, fibers and a start in mid-run. */
#ifndef RUNTIME_CORE_TRACKER_H
#define RUNTIME_CORE_TRACKER_H

#include "runtime/core/cook.h"

/* A block is about to run. The stack pointer tells recursive calls apart. */
void tracker_arrive(struct cook *cook, struct frame *frame, uint32_t block, uintptr_t stack_pointer);
/* NULL unless the thread is directly in a loop. */
struct node *tracker_innermost_loop(const struct cook *cook);
void tracker_unwind(struct cook *cook, bool is_partial);

#endif
