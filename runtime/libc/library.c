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
static bool was_instrumented(const struct mprof_slot *slot, uint32_t row) {
  const char *name = models[row].name;
  const struct edge *first = first_edge(slot);
  for (const struct edge *edge = first; edge; edge = next_edge(first, edge)) {
    const struct function *callee = edge->shared.callee;
    if (!strcmp(callee->linkage_name, name) || !strcmp(callee->name, name))
      return true;
  }
  return false;
}

static struct timed_calls *timed_calls_of(const struct call *call) {
  struct frame_site *site = frame_site_slowly(call->frame, call->site);
  if (!site)
    note_loss("system calls were not counted, for lack of memory", 1);
  return site ? site_state(site, &syscalls_analysis) : NULL;
}

static bool is_timed(const struct call *call, unsigned traits) {
  return traits & LIBRARY_SYSTEM && settings_want(&settings, ANALYSIS_SYSCALLS) &&
         call->thread->mode == MODE_ON;
}

static bool sees_accesses(const struct call *call, uint32_t row) {
  return call->thread->mode != MODE_OFF && !was_instrumented(call->thread->shared.slot, row);
}

static void before_call(struct call *call, uint32_t row, unsigned traits) {
  if (library_runs_early(traits) || traits & LIBRARY_TWICE) {
    call->sees_accesses = !(traits & LIBRARY_TWICE) && sees_accesses(call, row);
    models[row].run(call);
  } else if (is_timed(call, traits)) {
    struct timed_calls *calls = timed_calls_of(call);
    if (calls)
      calls->started = nanoseconds_now();
  }
}

static void after_call(struct call *call, uint32_t row, unsigned traits) {
  if (is_timed(call, traits) && !frame_serves(call->frame, LIBRARY_SYSTEM)) {
    struct timed_calls *calls = timed_calls_of(call);
    if (calls) {
      tally_add(&calls->tally, calls->started ? nanoseconds_now() - calls->started : 0);
      calls->started = 0;
    }
  }
  call->sees_accesses = sees_accesses(call, row);
  if (call->sees_accesses || traits & (LIBRARY_ALLOCATES | LIBRARY_FREES | LIBRARY_LIMITS))
    models[row].run(call);
}

void library_call(struct thread *thread, struct frame *frame, uint32_t site,
                  struct mprof_library_call *hooked) {
  struct call call = {
      thread,           frame, site, hooked->result, hooked->arguments, hooked->kept,
      hooked->returned, false};
  unsigned traits = library_traits(hooked->row);
  if (hooked->returned)
    after_call(&call, hooked->row, traits);
  else
    before_call(&call, hooked->row, traits);
}
