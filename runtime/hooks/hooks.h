/* What probes call. All of it but library_hook is hook-safe code. */
#ifndef RUNTIME_HOOKS_HOOKS_H
#define RUNTIME_HOOKS_HOOKS_H

#include "runtime/dispatch/records.h"
#include "runtime/events/analysis.h"
#include "runtime/model/frames.h"

/* Points the thread's probes at the hooks that suit its mode. */
void hooks_install(struct thread *thread);

/* Once, so that timing_hook can convert between its clocks. */
void timing_start(void);

typedef void hook_function(void);

/* For a thread that is on, while no analysis wants every access: replaces the general hooks with
 * any that suit the settings. */
void quick_hooks_install(struct thread *thread);

/* In trampolines.S. */
void quick_load_trampoline(void), quick_store_trampoline(void), quick_site_trampoline(void),
    quick_stack_trampoline(void), quick_record_trampoline(void);
void cache_load_trampoline(void), cache_store_trampoline(void), marked_load_trampoline(void),
    marked_store_trampoline(void), cache_frame_trampoline(void);
void enter_trampoline(void), access_trampoline(void), record_trampoline(void),
    record_block_trampoline(void), ignore_trampoline(void), site_trampoline(void),
    stack_trampoline(void), block_trampoline(void), trips_trampoline(void),
    streams_trampoline(void), release_trampoline(void), sync_trampoline(void),
    frame_trampoline(void), timing_trampoline(void), hint_trampoline(void), nest_trampoline(void);

/* What those call. */
bool enter_hook(void *words[3]);
void access_hook(struct thread *thread, const struct record *probe);
void record_hook(struct thread *thread, const struct record *probe);
void site_hook(struct thread *thread, const struct record *probe);
void stack_hook(struct thread *thread, const struct record *probe);
void block_hook(struct thread *thread, const struct record *probe);
void trips_hook(struct thread *thread, const struct record *probe);
void streams_hook(struct thread *thread, const struct record *probe);
void release_hook(struct thread *thread, const struct record *probe);
void sync_hook(struct thread *thread, const struct record *probe);
void frame_hook(struct thread *thread, const struct record *probe);
void timing_hook(struct thread *thread, const struct record *probe);
void hint_hook(struct thread *thread, const struct record *probe);
void nest_hook(struct thread *thread, const struct record *probe);
void library_hook(void *cells, uint64_t site, struct mprof_library_call *call);
/* For an event that finds its thread in the runtime. */
void hook_dropped(void);

/* The work of block_hook, once the gate has been decremented. */
void block_passed(struct thread *thread, const struct record *probe, uintptr_t stack_pointer);

#endif
