/* What probes call. All of it is lean code. */
#ifndef RUNTIME_CORE_HOOKS_H
#define RUNTIME_CORE_HOOKS_H

#include "runtime/core/analyses.h"
#include "runtime/core/thread.h"

/* Points the thread's probes at the hooks that suit its mode. */
void hooks_install(struct thread *thread);

typedef void hook_function(void);

/* The hooks that suit the settings, for a counting thread, when no analysis wants every access. */
hook_function *quick_access_hook(void), *quick_site_hook(void);

/* In trampolines.S. */
void enter_trampoline(void), access_trampoline(void), record_trampoline(void),
    record_block_trampoline(void), ignore_trampoline(void), site_trampoline(void),
    block_trampoline(void), trips_trampoline(void), streams_trampoline(void),
    release_trampoline(void);

/* What those call. */
bool enter_hook(void *words[3]);
void access_hook(struct thread *thread, const struct record *probe);
void site_hook(struct thread *thread, const struct record *probe);
void block_hook(struct thread *thread, const struct record *probe);
void trips_hook(struct thread *thread, const struct record *probe);
void streams_hook(struct thread *thread, const struct record *probe);
void release_hook(struct thread *thread, const struct record *probe);
void hook_dropped(void);
void queue_overflow(struct thread *thread);

/* The work of block_hook, once the gate has been decremented. */
void block_passed(struct thread *thread, const struct record *probe, uintptr_t stack_pointer);

/* The probe's frame, or NULL if a fiber has carried it here from another thread. */
static inline struct frame *own_frame(const struct thread *thread, void *cells) {
  struct frame *frame = frame_of_cells(cells);
  if (__builtin_expect(frame->thread == thread, 1))
    return frame;
  note_loss("events were not analysed, in functions that a fiber carried to another thread", 1);
  return NULL;
}

static inline void queue_append(struct thread *thread, struct record record) {
  struct record *next = thread->queue.next;
  *next = record;
  atomic_signal_fence(memory_order_release);
  thread->queue.next = ++next;
  if (next >= thread->queue.end)
    queue_overflow(thread);
}

static inline uint64_t access_word(uint32_t site, const struct mprof_site *row) {
  return site << MPROF_ACCESS_SITE_SHIFT | row->size << MPROF_ACCESS_SIZE_SHIFT |
         (row->kind == MPROF_SITE_STORE);
}
static inline uint32_t access_site(uint64_t word) {
  return (uint32_t)word >> MPROF_ACCESS_SITE_SHIFT;
}
static inline uint32_t access_size(uint64_t word) {
  return (uint8_t)word >> MPROF_ACCESS_SIZE_SHIFT;
}
static inline bool access_is_store(uint64_t word) { return word & 1; }

#endif
