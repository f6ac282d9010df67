/* The access hook for the commonest cases: a counting thread, 64-byte lines, and an access that
 * lies in one of them. These are leaf functions that a probe calls directly, so they save only the
 * few registers that they use. Whatever is out of the ordinary goes to access_hook. Lean code. */
#include "runtime/cache/cache.h"
#include "runtime/cache/newest.h"
#include "runtime/core/hooks.h"
#include "runtime/core/task.h"
#include "runtime/core/windows.h"
#include "runtime/footprint/footprint.h"

enum { LINE = MPROF_WINDOW_SIZE };

struct work {
  bool simulates, marks;
};

/* Makes the compiler read the probe's words again, and not save registers to keep them in. */
ALWAYS_INLINE void forget_values(void) { __asm__ volatile("" : : : "memory"); }

ALWAYS_INLINE bool queue_request(struct thread *thread, const struct record *probe) {
  const struct frame *frame = frame_of_cells(probe->subject);
  if (unlikely(frame->thread != thread))
    return false;
  const struct use *use = frame->uses[access_site(probe->word)];
  forget_values();
  struct caches *caches = caches_of(thread);
  struct request *request = caches->next_request;
  if (unlikely(!use || request == caches->requests + REQUEST_QUEUE_SIZE))
    return false;
  request->charged = misses_of(use);
  forget_values();
  request->address = probe->address;
  request->form = simple_form(access_is_store(probe->word) ? REQUEST_WRITE : REQUEST_READ,
                              access_size(probe->word));
  caches_commit(caches, request + 1);
  return true;
}

/* Leaves the window open for the whole line. */
ALWAYS_INLINE bool simulate(struct thread *thread, const struct record *probe, bool may_be_newest) {
  /* Without the footprint, only what is new to the cache traps. */
  uint64_t known = may_be_newest ? window_of(thread, probe->address)->kept[WINDOW_NEWEST] : 0;
  bool is_news = !may_be_newest || !newest_is(known, probe->address / LINE) ||
                 access_is_store(probe->word) > (known & WAY_DIRTY);
  if (is_news && !queue_request(thread, probe))
    return false;
  forget_values();
  uint64_t start = probe->address & -LINE, dirty = is_news ? probe->word & 1 : known & WAY_DIRTY;
  struct mprof_window *window = window_of(thread, start);
  window->kept[WINDOW_NEWEST] = way_of_line(start / LINE) | dirty;
  window_open(thread, window, (struct mprof_bounds){start, start + LINE},
              (struct mprof_bounds){start, start + dirty * LINE});
  return true;
}

/* Narrows the window that `simulate` opened to the chunks that are marked. */
ALWAYS_INLINE bool mark_in_line(struct thread *thread, const struct record *probe) {
  const struct marks *marks = marks_of(thread);
  struct chunk_group *group = marks_find(marks, probe->address);
  if (unlikely(!group))
    return false;
  uint64_t dirty = window_of(thread, probe->address)->kept[WINDOW_NEWEST] & WAY_DIRTY;
  uint64_t unmarked = ~group->bits[MARK_LOAD] | (~group->bits[MARK_STORE] & -dirty);
  if (likely(!(unmarked & marks_in_line(marks, probe->address))))
    return true;
  forget_values();
  group->bits[access_is_store(probe->word)] |=
      marks_of_bytes(marks, probe->address, access_size(probe->word));
  for (enum mark mark = MARK_LOAD; mark <= MARK_STORE; mark++) {
    forget_values();
    struct mprof_bounds run = marks_run(marks, group, mark, probe->address);
    forget_values();
    struct mprof_bounds *bounds = &window_of(thread, probe->address)->bounds[mark];
    *bounds = overlap(*bounds, run);
  }
  return true;
}

/* For the footprint alone. In the first line of a full group, access_hook looks further. */
ALWAYS_INLINE bool mark_in_group(struct thread *thread, const struct record *probe) {
  const struct marks *marks = marks_of(thread);
  struct chunk_group *group = marks_find(marks, probe->address);
  enum mark mark = access_is_store(probe->word) ? MARK_STORE : MARK_LOAD;
  if (unlikely(!group || (is_full(group, mark) && probe->address % group_size(marks) < LINE)))
    return false;
  forget_values();
  struct mprof_bounds run;
  if (is_full(group, mark)) {
    run = marks_known_stretch(marks, group, mark, probe->address);
  } else {
    group->bits[mark] |= marks_of_bytes(marks, probe->address, access_size(probe->word));
    forget_values();
    run = marks_run(marks, group, mark, probe->address);
  }
  forget_values();
  struct mprof_window *window = window_of(thread, probe->address);
  window_set_open(thread, window);
  window->bounds[mark] = run;
  return true;
}

/* Doing a part and then returning false is harmless, since each step may be repeated. */
ALWAYS_INLINE bool access_quickly(struct thread *thread, const struct record *probe,
                                  struct work work) {
  if (unlikely(probe->address % LINE + access_size(probe->word) > LINE || thread->mode != MODE_ON))
    return false;
  forget_values();
  if (!work.simulates)
    return mark_in_group(thread, probe);
  if (!simulate(thread, probe, work.marks))
    return false;
  forget_values();
  return !work.marks || mark_in_line(thread, probe);
}

/* Calls are made in assembly, to code that keeps every register, so that the compiler saves none
 * for their sake. */
ALWAYS_INLINE void quick_hook(const struct record *probe, struct work work) {
  struct thread *thread = current_thread;
  if (likely(!thread->busy)) {
    thread_enter(thread);
    bool is_done = access_quickly(thread, probe, work);
    if (unlikely(thread_begin_leaving(thread)))
      __asm__ volatile("call leave_trampoline" : : : "memory", "cc");
    if (likely(is_done))
      return;
  }
  __asm__ volatile("pushq 24(%0)\npushq 16(%0)\npushq 8(%0)\npushq (%0)\n"
                   "call access_trampoline\naddq $32, %%rsp"
                   :
                   : "r"(probe)
                   : "memory", "cc");
}

/* A probe's four words lie just as a record does that is passed by value. */
#define QUICK_HOOK(name, ...)                                                                      \
  __attribute__((no_caller_saved_registers)) static void name(struct record probe) {               \
    quick_hook(&probe, (struct work){__VA_ARGS__});                                                \
  }

QUICK_HOOK(cache_hook, .simulates = true)
QUICK_HOOK(footprint_hook, .marks = true)
QUICK_HOOK(cache_and_footprint_hook, .simulates = true, .marks = true)

hook_function *quick_access_hook(void) {
  const struct geometry *data = &settings.caches[LEVEL_D1];
  bool marks = analysis_is_running(ANALYSIS_FOOTPRINT);
  if (range_piece_size != LINE)
    return access_trampoline;
  if (!analysis_is_running(ANALYSIS_CACHE))
    return marks ? (hook_function *)footprint_hook : access_trampoline;
  if (!data->size || !data->write_allocate)
    return access_trampoline;
  return marks ? (hook_function *)cache_and_footprint_hook : (hook_function *)cache_hook;
}
