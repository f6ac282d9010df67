/* Keeps models of the loop nests that do much work, in which the findings try their cures. Entries
 * are sampled and sorted by size, and the size that does most of a nest's work stands for it. */
#ifndef RUNTIME_NESTS_NESTS_H
#define RUNTIME_NESTS_NESTS_H

#include "runtime/collect/collect.h"
#include "runtime/model/thread.h"

/* For a task: the frame is about to enter a loop, which is the outermost of the nest at `root`. */
void nests_sample(struct frame *frame, uint32_t loop, uint32_t root, const int64_t *inputs);

void nests_reset(struct thread *thread);
void nests_collect(struct collector *collector);

#endif
