/* A thread is off, warm or on. Every switch arms all gates and closes all windows, so no fast path
 * ever has to ask which.
 *
 * A deadline is only tested on entries, returns and back edges. So it is set early, by the length
 * of the longest function, and from then on every block traps until the exact one is reached. */
#include "runtime/threads/mode.h"

#include "arch/x86_64/system_call.h"
#include "runtime/dispatch/analyses.h"
#include "runtime/dispatch/decoder.h"
#include "runtime/dispatch/sampling.h"
#include "runtime/dispatch/windows.h"
#include "runtime/model/frames.h"
#include "runtime/model/gate.h"
#include "runtime/nests/nests.h"
#include "runtime/threads/observers.h"

static uint64_t next_tick(const struct thread *thread) {
  return thread->visits && thread->mode != MODE_OFF ? thread->watch.until : UINT64_MAX;
}

static void publish_deadline(struct thread *thread) {
  uint64_t margin = (program_longest_function() + 1) * MPROF_TICKS_PER_INSTRUCTION;
  uint64_t early = thread->deadline - min_u64(thread->deadline, margin);
  bool stepping = thread->shared.clock + margin >= early;
  if (stepping && !thread->stepping)
    gates_arm_all(thread);
  thread->stepping = stepping;
  __atomic_store_n(&thread->shared.deadline,
                   thread->exiting.count ? 0 : min_u64(early, next_tick(thread)), __ATOMIC_SEQ_CST);
  if (thread->interrupted)
    thread->shared.deadline = 0;
}

void thread_set_deadline(struct thread *thread, uint64_t instructions) {
  if (__builtin_mul_overflow(instructions, MPROF_TICKS_PER_INSTRUCTION, &thread->deadline))
    thread->deadline = UINT64_MAX;
  publish_deadline(thread);
}

void thread_interrupt(struct thread *thread) {
  thread->interrupted = true;
  __atomic_store_n(&thread->shared.deadline, 0, __ATOMIC_SEQ_CST);
}

uint64_t thread_instructions(const struct thread *thread) {
  return thread->shared.clock / MPROF_TICKS_PER_INSTRUCTION;
}

static enum mode mode_in_force(const struct thread *thread) {
  if (!settings.analyses || (settings.main_thread_only && thread->tid != system_call(SYS_getpid)))
    return MODE_OFF;
  return thread->wanted == MODE_ON && *settings.toggle && !thread->toggled ? MODE_WARM
                                                                           : thread->wanted;
}

static void switch_to(struct thread *thread, enum mode mode) {
  DEBUG_CHECK(is_in_task() && thread == thread_current());
  bool was_off = thread->mode == MODE_OFF;
  if (mode == MODE_OFF)
    decoder_unwind(thread, true);
  else
    thread_flush(thread);
  gates_arm_all(thread);
  windows_switch(thread, mode);
  thread->mode = mode;
  thread_observers.switched(thread);
  publish_deadline(thread);
  if (was_off && mode != MODE_OFF && thread->shared.clock)
    analyses_resume(thread);
}

void thread_set_mode(struct thread *thread, enum mode mode) {
  thread->wanted = mode;
  if (mode_in_force(thread) != thread->mode)
    switch_to(thread, mode_in_force(thread));
}

void mode_start_thread(struct thread *thread) {
  thread->toggled = false;
  thread->interrupted = false;
  thread->exiting.count = 0;
  thread_set_deadline(thread, UINT64_MAX);
  thread->wanted = thread_observers.first_mode(thread);
  switch_to(thread, mode_in_force(thread));
}

void thread_reset(struct thread *thread) {
  thread_flush(thread);
  if (thread != thread_current()) {
    /* Its gates and windows are in use, so only it can clear them. */
    thread->is_reset_pending = true;
    thread_interrupt(thread);
  } else {
    frames_reset(thread);
    windows_switch(thread, thread->mode);
    thread->is_reset_pending = false;
  }
  nests_reset(thread);
  analyses_reset_thread(thread);
}

/* Whether `inner` runs on behalf of a call that `outer` made as its last act. */
static bool continues(const struct frame *inner, const struct frame *outer) {
  for (; inner && inner->parent; inner = inner->parent)
    if (inner->parent == outer && inner->call != MPROF_NONE)
      return outer->function->blocks[outer->function->calls[inner->call].block].flags &
             MPROF_BLOCK_TAIL_CALLS;
  return false;
}

void mode_finish_exits(struct thread *thread, const struct frame *running) {
  while (thread->exiting.count) {
    struct frame *latest = ((struct frame **)thread->exiting.items)[thread->exiting.count - 1];
    if (continues(running, latest))
      break;
    thread->exiting.count--;
    thread_observers.left(thread, latest->function);
  }
}

void mode_expect_exit(struct thread *thread, void *frame) {
  if (!gates_append(thread, &thread->exiting, frame))
    thread_observers.left(thread, ((struct frame *)frame)->function);
  publish_deadline(thread);
}

void mode_arrive(struct thread *thread, void *argument) {
  const struct arrival *arrival = argument;
  const struct function *function = arrival->frame->function;
  mode_finish_exits(thread, arrival->frame);
  if (atomic_exchange(&thread->interrupted, false) || thread->shared.clock >= thread->deadline) {
    if (thread->is_reset_pending)
      thread_reset(thread);
    const struct mprof_block *block = &function->blocks[arrival->block];
    thread->deadline = UINT64_MAX;
    thread_observers.deadline_came(
        thread,
        function->address + (block->span_count ? function->spans[block->first_span].offset : 0));
  }
  if (thread->shared.clock >= next_tick(thread))
    sampling_tick(thread);
  if (thread->toggled != arrival->frame->toggled) {
    thread->toggled = arrival->frame->toggled;
    gates_arm_all(thread); /* even while off, so that the way back is noticed */
    thread_set_mode(thread, thread->wanted);
  }
  publish_deadline(thread);
}

void mode_enter(struct thread *thread, void *argument) {
  const struct arrival *arrival = argument;
  mode_arrive(thread, argument);
  if (arrival->frame->function->flags & FUNCTION_WATCHED)
    thread_observers.entered(thread, arrival->frame->function);
}
