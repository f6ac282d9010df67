#include "runtime/libc/library.h"

#include "runtime/analyses/syscalls/syscalls.h"
#include "runtime/libc/models.h"
#include "runtime/model/frames.h"
#include "runtime/tally/callers.h"

#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <sys/utsname.h>

#define LIBRARY(name, signature, traits, model)                                                    \
  static void run_##name(const struct call *call) {                                                \
    (void)call;                                                                                    \
    model;                                                                                         \
  }
#include "memprof/library.def"
#undef LIBRARY

static const struct {
  const char *name;
  void (*run)(const struct call *call);
} models[] = {
#define LIBRARY(name, signature, traits, model) {#name, run_##name},
#include "memprof/library.def"
#undef LIBRARY
};

/* Whether the program defines the function itself, in another file that was instrumented. Any
 * other callee of this call was called back, as when strdup calls the program's own malloc. */
__attribute__((noinline)) static bool is_among_callees(const struct edge *first, const char *name) {
  for (const struct edge *edge = first; edge; edge = next_edge(first, edge)) {
    const struct function *callee = edge->shared.callee;
    if (!strcmp(callee->linkage_name, name) || !strcmp(callee->name, name))
      return true;
  }
  return false;
}

ALWAYS_INLINE bool sees_accesses(const struct thread *thread, uint32_t row) {
  const struct edge *first = first_edge(thread->shared.slot);
  return thread->mode != MODE_OFF && (likely(!first) || !is_among_callees(first, models[row].name));
}

__attribute__((noinline)) static void time_system_call(const struct call *call) {
  if (call->thread->mode != MODE_ON || frame_serves(call->frame, LIBRARY_SYSTEM))
    return;
  struct frame_site *site = frame_site_of(call->frame, call->site);
  if (!site) {
    note_loss("system calls were not counted, for lack of memory", 1);
    return;
  }
  struct timed_calls *calls = site_state(site, &syscalls_analysis);
  if (call->has_returned)
    tally_add(&calls->tally, calls->started ? nanoseconds_now() - calls->started : 0);
  calls->started = call->has_returned ? 0 : nanoseconds_now();
}

void library_call(struct thread *thread, struct frame *frame, uint32_t site,
                  struct mprof_library_call *hooked) {
  uint32_t row = hooked->row;
  unsigned traits = library_traits(row);
  struct call call = {
      thread,           frame, site, hooked->result, hooked->arguments, hooked->kept,
      hooked->returned, false};
  bool runs_model = call.has_returned || library_runs_early(traits) || traits & LIBRARY_TWICE;
  if (unlikely(traits & LIBRARY_SYSTEM) && settings_want(&settings, ANALYSIS_SYSCALLS))
    time_system_call(&call);
  if (!runs_model)
    return;
  call.sees_accesses =
      (call.has_returned || !(traits & LIBRARY_TWICE)) && sees_accesses(thread, row);
  if (call.sees_accesses || !call.has_returned ||
      traits & (LIBRARY_ALLOCATES | LIBRARY_FREES | LIBRARY_LIMITS))
    models[row].run(&call);
}
