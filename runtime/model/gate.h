/* A gate is armed, so that the next pass traps, or quiet, so that passes only count down. Arming
 * every gate of a thread therefore costs nothing until the code runs again, and lets the runtime
 * decide afresh, block by block, what it needs to see.
 *
 * Passes through a gate that went quiet while the thread was not counting are never added up. */
#ifndef RUNTIME_MODEL_GATE_H
#define RUNTIME_MODEL_GATE_H

#include "runtime/model/task.h"

#define GATE_COUNTING (INT64_C(1) << 62)
#define GATE_IGNORING (INT64_C(1) << 61)
#define GATE_LISTED (UINT64_C(1) << 63)  /* in `kept`: it is among the thread's quiet_gates */
#define GATE_SETTLED (UINT64_C(1) << 62) /* in `kept`: see gate_is_settled */
/* In `kept`: its traps only record the block, and leave the pass counted below zero. */
#define GATE_RECORDED (UINT64_C(1) << 61)
#define GATE_FLAGS (GATE_LISTED | GATE_SETTLED | GATE_RECORDED)

/* Whether the cache and footprint analyses can do without its block's traps. It may still trap for
 * other reasons. Arming unsettles it. */
static inline bool gate_is_settled(const struct mprof_gate *gate) {
  return gate->kept & GATE_SETTLED;
}

static inline uint64_t gate_count(const struct mprof_gate *gate) {
  int64_t countdown = gate->countdown;
  /* Below zero are passes whose trap the runtime could not take, or did not count. */
  int64_t recent = countdown > GATE_IGNORING ? GATE_COUNTING - countdown
                   : countdown < 0           ? -countdown
                                             : 0;
  return (gate->kept & ~GATE_FLAGS) + (uint64_t)recent;
}

static inline void gate_arm(struct mprof_gate *gate) {
  gate->kept = (gate->kept & GATE_LISTED) | gate_count(gate);
  gate->countdown = 0;
}

/* Takes back the decrement of a pass that trapped, which may yet belong to another mode. */
static inline void gate_undo(struct mprof_gate *gate) { gate->countdown++; }

static inline void gate_add(const struct thread *thread, struct mprof_gate *gate, uint64_t passes) {
  if (thread->mode == MODE_ON)
    gate->kept += passes;
}

/* A task that makes room in a list of pointers. */
void gates_grow_list(struct thread *thread, void *list);

static inline bool gates_append(struct thread *thread, struct vector *list, void *item) {
  if (list->count * sizeof item == list->bytes)
    thread_run(thread, gates_grow_list, list);
  if (list->count * sizeof item == list->bytes)
    return false;
  ((void **)list->items)[list->count++] = item;
  return true;
}

/* Whether the gate has trapped since the thread last armed them all. */
static inline bool gate_is_listed(const struct mprof_gate *gate) {
  return gate->kept & GATE_LISTED;
}

static inline void gate_list(struct thread *thread, struct mprof_gate *gate) {
  if (!gate_is_listed(gate) && gates_append(thread, &thread->quiet_gates, gate))
    gate->kept |= GATE_LISTED;
}

static inline void gate_quieten(const struct thread *thread, struct mprof_gate *gate) {
  if (!gate_is_listed(gate))
    return;
  gate->kept = (gate->kept & GATE_FLAGS) | gate_count(gate);
  gate->countdown = thread->mode == MODE_ON ? GATE_COUNTING : GATE_IGNORING;
}

/* Arms every gate and trip cell of the thread. */
void gates_arm_all(struct thread *thread);

#endif
