/* Hooks for the commonest cases: a counting thread, 64-byte lines, and an access that lies in one
 * of them. Probes call these directly, and they save only the few registers that they use. Whatever
 * is out of the ordinary goes to the usual hook. Hook-safe code. */
#include "runtime/analyses/cache/cache.h"
#include "runtime/analyses/cache/newest.h"
#include "runtime/analyses/footprint/footprint.h"
#include "runtime/dispatch/visits.h"
#include "runtime/dispatch/windows.h"
#include "runtime/hooks/hooks.h"
#include "runtime/model/task.h"

enum { LINE = MPROF_WINDOW_SIZE, USUAL_CHUNK = 16, CHUNKS_IN_LINE = LINE / USUAL_CHUNK };

_Static_assert((int)FORM_SIZE_SHIFT == MPROF_ACCESS_SIZE_SHIFT && REQUEST_WRITE == 1,
               "an access word holds a request's form");

struct work {
  bool simulates, marks, watches;
  bool has_usual_chunks;
};

/* Makes the compiler read the probe's words again, and not save registers to keep them in. */
ALWAYS_INLINE void forget_values(void) { atomic_signal_fence(memory_order_seq_cst); }

ALWAYS_INLINE bool queue_request(struct thread *thread, const struct record *probe) {
  const struct frame *frame = frame_of_cells(probe->subject);
  if (unlikely(frame->thread != thread))
    return false;
  struct frame_site *site = frame->sites[access_site(probe->word)];
  if (unlikely(!site))
    return false;
  forget_values();
  struct caches *caches = caches_of(thread);
  struct request *request = caches_next(caches);
  if (unlikely(request == caches->requests_end))
    return false;
  request->charged = &site->misses;
  forget_values();
  request->address = probe->address;
  request->form = (uint8_t)probe->word;
  caches_commit(caches, request + 1);
  return true;
}

/* Leaves the window open for the whole line. */
ALWAYS_INLINE bool simulate(struct thread *thread, const struct record *probe, bool may_be_newest) {
  /* Without the footprint, only what is new to the cache traps. */
  uint64_t known = may_be_newest ? window_of(thread, probe->address)->kept[WINDOW_NEWEST] : 0;
  bool is_news = !may_be_newest ||
                 !newest_absorbs(known, probe->address & -LINE, access_is_store(probe->word));
  if (is_news && !queue_request(thread, probe))
    return false;
  forget_values();
  uint64_t start = probe->address & -LINE;
  struct mprof_window *window = window_of(thread, start);
  window_set_open(thread, window);
  window->bounds[MARK_LOAD].low = window->bounds[MARK_STORE].low = start;
  forget_values();
  uint64_t dirty = is_news ? probe->word & 1 : known & NEWEST_DIRTY;
  window->kept[WINDOW_NEWEST] = newest_after(start, dirty);
  window->bounds[MARK_STORE].high = start + dirty * LINE;
  window->bounds[MARK_LOAD].high = start + LINE;
  return true;
}

/* Marks an access, and narrows the window that `simulate` opened to the chunks that are marked. */
KEEPS_REGISTERS static void mark_part(struct thread *thread, const struct record *probe,
                                      struct chunk_group *group) {
  const struct marks *marks = marks_of(thread);
  group->bits[access_is_store(probe->word)] |=
      marks_of_bytes(marks, probe->address, access_size(probe->word));
  for (enum mark mark = MARK_LOAD; mark <= MARK_STORE; mark++) {
    forget_values();
    struct mprof_bounds run = marks_run(marks, group, mark, probe->address);
    struct mprof_bounds *bounds = &window_of(thread, probe->address)->bounds[mark];
    *bounds = overlap(*bounds, run);
  }
}

ALWAYS_INLINE bool mark_in_line(struct thread *thread, const struct record *probe) {
  struct marks *marks = marks_of(thread);
  struct chunk_group *group = marks_find_quickly(marks, probe->address);
  if (unlikely(!group))
    return false;
  forget_values();
  uint64_t line = marks_in_line(marks, probe->address);
  forget_values();
  uint64_t dirty = window_of(thread, probe->address)->kept[WINDOW_NEWEST] & NEWEST_DIRTY;
  if (line & ~(group->bits[MARK_LOAD] & group->bits[dirty]))
    mark_part(thread, probe, group);
  return true;
}

/* The marked bytes around each chunk of a line, for each way in which its chunks can be marked. */
#define MARKED(marks, chunk) ((marks) << 4 >> ((chunk) + 4) & 1)
#define RUN(marks, chunk, step)                                                                    \
  (MARKED(marks, chunk) *                                                                          \
   (1 + MARKED(marks, (chunk) + (step)) * (1 + MARKED(marks, (chunk) + 2 * (step)) *               \
                                                   (1 + MARKED(marks, (chunk) + 3 * (step))))))
#define AROUND(marks, chunk)                                                                       \
  {                                                                                                \
    ((chunk) + 1 - RUN(marks, chunk, -1)) * USUAL_CHUNK,                                           \
        ((chunk) + RUN(marks, chunk, 1)) * USUAL_CHUNK                                             \
  }
#define IN_LINE(marks)                                                                             \
  { AROUND(marks, 0), AROUND(marks, 1), AROUND(marks, 2), AROUND(marks, 3) }
#define FOUR_WAYS(marks)                                                                           \
  IN_LINE(marks), IN_LINE((marks) + 1), IN_LINE((marks) + 2), IN_LINE((marks) + 3)
static const struct marked_bytes {
  uint8_t low, high;
} marked_around[1 << CHUNKS_IN_LINE][CHUNKS_IN_LINE] = {FOUR_WAYS(0), FOUR_WAYS(4), FOUR_WAYS(8),
                                                        FOUR_WAYS(12)};

ALWAYS_INLINE void open_marked(struct mprof_bounds *bounds, uint64_t address, uint64_t group_bits) {
  uint64_t marks =
      (group_bits >> address / LINE * CHUNKS_IN_LINE % CHUNKS_IN_GROUP) % (1 << CHUNKS_IN_LINE);
  const struct marked_bytes *bytes = &marked_around[marks][address % LINE / USUAL_CHUNK];
  bounds->low = (address & -LINE) + bytes->low;
  bounds->high = (address & -LINE) + bytes->high;
}

/* simulate and mark_in_line in one, without a branch on whether the line is wholly marked. On a
 * heap of small blocks, that is unpredictable. */
ALWAYS_INLINE bool simulate_and_mark(struct thread *thread, const struct record *probe) {
  struct chunk_group *group =
      marks_hinted_group(marks_of(thread), probe->address / USUAL_CHUNK / CHUNKS_IN_GROUP);
  if (unlikely(!group))
    return false;
  forget_values();
  struct mprof_window *window = window_of(thread, probe->address);
  if (likely(!newest_absorbs(window->kept[WINDOW_NEWEST], probe->address & -LINE,
                             access_is_store(probe->word)))) {
    if (!queue_request(thread, probe))
      return false;
    window->kept[WINDOW_NEWEST] =
        newest_after(probe->address & -LINE, access_is_store(probe->word));
    window_set_open(thread, window);
  }
  forget_values();
  group->bits[access_is_store(probe->word)] |= bits_between(
      probe->address / USUAL_CHUNK, (probe->address + access_size(probe->word) - 1) / USUAL_CHUNK);
  forget_values();
  open_marked(&window->bounds[MARK_LOAD], probe->address, group->bits[MARK_LOAD]);
  open_marked(&window->bounds[MARK_STORE], probe->address,
              group->bits[MARK_STORE] & -(window->kept[WINDOW_NEWEST] & NEWEST_DIRTY));
  return true;
}

/* For the footprint alone. In the first line of a full group, access_hook looks further. */
ALWAYS_INLINE bool mark_in_group(struct thread *thread, const struct record *probe) {
  struct marks *marks = marks_of(thread);
  uint64_t address = probe->address;
  struct chunk_group *group = marks_find_quickly(marks, address);
  enum mark mark = access_is_store(probe->word) ? MARK_STORE : MARK_LOAD;
  if (unlikely(!group || !(~group->bits[mark] | (address % group_size(marks) & -LINE))))
    return false;
  forget_values();
  group->bits[mark] |= marks_of_bytes(marks, address, access_size(probe->word));
  struct mprof_bounds run = marks_widen(marks, group, mark, marks_run(marks, group, mark, address));
  struct mprof_window *window = window_of(thread, address);
  window->bounds[mark] = run;
  window_set_open(thread, window);
  return true;
}

/* Doing a part and then returning false is harmless, since each step may be repeated. */
ALWAYS_INLINE bool access_quickly(struct thread *thread, const struct record *probe,
                                  struct work work) {
  /* The word's low byte is twice the size, plus 1 for a store. */
  if (unlikely(2 * (probe->address % LINE) + (uint8_t)probe->word > 2 * LINE + 1))
    return false;
  forget_values();
  if (work.watches && unlikely(is_watched(thread, probe->address / LINE)) &&
      (thread->watch.every_access || !line_is_hot(thread, probe->address & -LINE)))
    return false;
  forget_values();
  if (!work.simulates)
    return mark_in_group(thread, probe);
  if (work.has_usual_chunks)
    return simulate_and_mark(thread, probe);
  if (!simulate(thread, probe, work.marks))
    return false;
  forget_values();
  return !work.marks || mark_in_line(thread, probe);
}

ALWAYS_INLINE bool begin_quickly(struct thread *thread) {
  if (unlikely(thread->busy))
    return false;
  thread_enter(thread);
  return true;
}

ALWAYS_INLINE bool end_quickly(struct thread *thread, bool is_done) {
  if (unlikely(thread_begin_leaving(thread)))
    CALL_TRAMPOLINE(leave_trampoline);
  return likely(is_done);
}

/* A probe's four words lie just as a record does that is passed by value. */
#define QUICK_HOOK(name, ...)                                                                      \
  KEEPS_REGISTERS static void name(struct record probe) {                                          \
    struct thread *thread = current_thread;                                                        \
    if (!begin_quickly(thread) ||                                                                  \
        !end_quickly(thread, access_quickly(thread, &probe, (struct work){__VA_ARGS__})))          \
      CALL_TRAMPOLINE_WITH(access_trampoline, &probe);                                             \
  }

QUICK_HOOK(cache_hook, .simulates = true)
QUICK_HOOK(footprint_hook, .marks = true)
QUICK_HOOK(cache_and_footprint_hook, .simulates = true, .marks = true)
QUICK_HOOK(cache_and_usual_footprint_hook, .simulates = true, .marks = true,
           .has_usual_chunks = true)
QUICK_HOOK(default_hook, .simulates = true, .marks = true, .watches = true,
           .has_usual_chunks = true)
QUICK_HOOK(watching_hook, .simulates = true, .watches = true)
QUICK_HOOK(watching_and_footprint_hook, .simulates = true, .marks = true, .watches = true)

/* A range of run-time length that lies in its window has only to be counted, and a small
 * stack variable only to be logged. */
ALWAYS_INLINE bool range_quickly(struct thread *thread, const struct record *probe) {
  const struct frame *frame = frame_of_cells(probe->subject);
  struct frame_site *site = frame->sites[probe->word % (1U << MPROF_SITE_BITS)];
  uint64_t address = probe->address, size = probe->word >> MPROF_SITE_BITS;
  if (unlikely(frame->thread != thread || !site))
    return false;
  const struct mprof_site *info = site->info;
  if (info->kind == MPROF_SITE_STACK_ALLOCATE)
    return thread->visits && size && visits_log_variable(thread, site, address, size);
  if (unlikely(info->flags != (MPROF_SITE_RANGE | MPROF_SITE_DYNAMIC) ||
               info->kind > MPROF_SITE_STORE))
    return false;
  const struct mprof_bounds *open = &window_of(thread, address)->bounds[info->kind];
  if (!size || address < open->low || address >= open->high || size > open->high - address)
    return !size;
  site->accesses += (address % LINE + size + LINE - 1) / LINE;
  site->bytes += size;
  return true;
}

KEEPS_REGISTERS static void range_hook(struct record probe) {
  struct thread *thread = current_thread;
  if (!begin_quickly(thread) || !end_quickly(thread, range_quickly(thread, &probe)))
    CALL_TRAMPOLINE_WITH(site_trampoline, &probe);
}

hook_function *quick_site_hook(void) {
  return settings.line_size == LINE ? (hook_function *)range_hook : site_trampoline;
}

hook_function *quick_access_hook(const struct thread *thread) {
  const struct geometry *data = &settings.caches[LEVEL_D1];
  bool marks = analysis_is_running(ANALYSIS_FOOTPRINT);
  if (settings.line_size != LINE)
    return access_trampoline;
  if (!analysis_is_running(ANALYSIS_CACHE))
    return marks ? (hook_function *)footprint_hook : access_trampoline;
  if (!data->size || !data->write_allocate)
    return access_trampoline;
  if (marks && settings.chunk == USUAL_CHUNK)
    return thread->visits ? (hook_function *)default_hook
                          : (hook_function *)cache_and_usual_footprint_hook;
  if (thread->visits)
    return marks ? (hook_function *)watching_and_footprint_hook : (hook_function *)watching_hook;
  return marks ? (hook_function *)cache_and_footprint_hook : (hook_function *)cache_hook;
}
