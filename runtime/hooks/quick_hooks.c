/* Hooks for the commonest cases: a counting thread, 64-byte lines, and an access that lies in one
 * of them. Whatever is out of the ordinary goes to the general hook, for which a part that has been
 * done already is harmless. The very commonest never get this far: see line_trampolines.inc.
 * Hook-safe code. */
#include "runtime/analyses/cache/cache.h"
#include "runtime/analyses/cache/newest.h"
#include "runtime/analyses/footprint/footprint.h"
#include "runtime/dispatch/accesses.h"
#include "runtime/dispatch/visits.h"
#include "runtime/dispatch/windows.h"
#include "runtime/hooks/hooks.h"

enum { LINE = MPROF_WINDOW_SIZE, CHUNKS_IN_LINE = LINE / USUAL_CHUNK };

_Static_assert((int)FORM_SIZE_SHIFT == MPROF_ACCESS_SIZE_SHIFT && REQUEST_WRITE == 1,
               "an access word holds a request's form");

#define QUICK_HOOK(name)                                                                           \
  HOOK_SAFE __attribute__((noinline)) static void name(struct thread *thread, void *cells,         \
                                                       uint64_t word, uint64_t address)

QUICK_HOOK(general_access_hook) { access_hook(thread, &(struct record){cells, word, 0, address}); }
QUICK_HOOK(general_site_hook) { site_hook(thread, &(struct record){cells, word, 0, address}); }
QUICK_HOOK(general_stack_hook) { stack_hook(thread, &(struct record){cells, word, 0, address}); }
QUICK_HOOK(general_frame_hook) { frame_hook(thread, &(struct record){cells, word, 0, address}); }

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

/* Opens the marked part of a line that lies around an address, and returns whether that is all. */
ALWAYS_INLINE bool open_marked_part(struct mprof_window *window, bool is_store, uint64_t group_bits,
                                    uint64_t address) {
  uint64_t marks =
      (group_bits >> address / LINE * CHUNKS_IN_LINE % CHUNKS_IN_GROUP) % (1 << CHUNKS_IN_LINE);
  const struct marked_bytes *bytes = &marked_around[marks][address % LINE / USUAL_CHUNK];
  if (bytes->low < bytes->high)
    pane_open_wide(window, is_store, (address & -LINE) + bytes->low, bytes->high - bytes->low);
  else
    pane_close(window, is_store);
  return marks == (1 << CHUNKS_IN_LINE) - 1;
}

/* The word's low byte is twice the size, plus 1 for a store. */
ALWAYS_INLINE bool is_in_one_line(uint64_t word, uint64_t address) {
  return likely(2 * (address % LINE) + (uint8_t)word <= 2 * LINE + 1);
}

/* Makes an access's line the newest, and queues a request if that is news. The caller must then
 * open the panes for loads and for the access. False if the general hook is needed. */
ALWAYS_INLINE bool request_line(struct thread *thread, void *cells, uint64_t word, uint64_t address,
                                bool is_store) {
  struct caches *caches = thread->quick.caches;
  struct frame_site *site = frame_of_cells(cells)->sites[access_site(word)];
  if (unlikely(!site) || !caches_have_room_for(caches, 2))
    return false;
  struct windows windows = windows_of(thread);
  uint64_t start = address & -LINE, *newest = class_turn_to(thread, caches, windows, start);
  if (newest_absorbs(*newest, start, is_store))
    return true;
  caches_append(caches, (struct request){&site->misses, address, (uint8_t)word});
  *newest = newest_after(start, is_store);
  if (!is_store)
    pane_close(window_at(windows, start), true);
  return true;
}

ALWAYS_INLINE bool needs_visit(struct thread *thread, uint64_t address) {
  return unlikely(is_watched(thread, address / LINE)) &&
         (thread->watch.every_access || !line_is_hot(thread, address & -LINE));
}

ALWAYS_INLINE unsigned line_in_group(uint64_t address) {
  return address / LINE % (CHUNKS_IN_GROUP / CHUNKS_IN_LINE);
}

/* Marks an access, opens the marked part of its line, and notes when the line has become plain. */
ALWAYS_INLINE bool access_and_mark(struct thread *thread, void *cells, uint64_t word,
                                   uint64_t address, bool is_store) {
  uint64_t index = address / USUAL_CHUNK / CHUNKS_IN_GROUP;
  struct chunk_group *group = marks_hinted_group(thread->quick.marks, index);
  bool is_sampled = thread->visits && is_watched(thread, address / LINE);
  if (unlikely(!group) || (is_sampled && needs_visit(thread, address)) ||
      !request_line(thread, cells, word, address, is_store))
    return false;
  struct mprof_window *window = window_of(thread, address);
  group->bits[is_store] |=
      bits_between(address / USUAL_CHUNK, (address + access_size(word) - 1) / USUAL_CHUNK);
  for (enum mark mark = MARK_LOAD; mark <= (enum mark)is_store; mark++) {
    bool is_whole = open_marked_part(window, mark, group->bits[mark], address);
    if (is_whole && !is_sampled)
      marks_plain_lines(thread->quick.marks, index)->of[mark] |= 1U << line_in_group(address);
  }
  return true;
}

/* Without the footprint. */
ALWAYS_INLINE bool access_unmarked(struct thread *thread, void *cells, uint64_t word,
                                   uint64_t address, bool is_store) {
  if ((thread->visits && needs_visit(thread, address)) ||
      !request_line(thread, cells, word, address, is_store))
    return false;
  for (enum mark mark = MARK_LOAD; mark <= (enum mark)is_store; mark++)
    pane_open_wide(window_of(thread, address), mark, address & -LINE, LINE);
  return true;
}

/* Code that walks through bytes with wider accesses straddles the same two lines several times. */
QUICK_HOOK(straddling_hook) {
  struct frame_site *site = frame_of_cells(cells)->sites[access_site(word)];
  uint64_t border = (address | (LINE - 1)) + 1, end = address + access_size(word);
  struct windows windows = windows_of(thread);
  if (!site || site->info->flags & MPROF_SITE_RANGE ||
      !window_covers(window_at(windows, border), (struct bounds){border, end}, site->is_store) ||
      !class_absorbs(thread, (struct bounds){address, border}, site->is_store)) {
    general_access_hook(thread, cells, word, address);
    return;
  }
  class_note_use(thread, windows, border);
  site->misses.splits++;
}

#define ACCESS_HOOK(name, try, is_store)                                                           \
  QUICK_HOOK(name) {                                                                               \
    if (!is_in_one_line(word, address))                                                            \
      straddling_hook(thread, cells, word, address);                                               \
    else if (!try(thread, cells, word, address, is_store))                                         \
      general_access_hook(thread, cells, word, address);                                           \
  }

ACCESS_HOOK(cache_load_hook, access_unmarked, false)
ACCESS_HOOK(cache_store_hook, access_unmarked, true)
ACCESS_HOOK(marking_load_hook, access_and_mark, false)
ACCESS_HOOK(marking_store_hook, access_and_mark, true)

/* For the footprint alone. In the first line of a full group, the general hook looks further. */
ALWAYS_INLINE void mark_only(struct thread *thread, void *cells, uint64_t word, uint64_t address) {
  struct marks *marks = thread->quick.marks;
  struct chunk_group *group = marks_find_quickly(marks, address);
  enum mark mark = access_is_store(word) ? MARK_STORE : MARK_LOAD;
  if (unlikely(!is_in_one_line(word, address) || !group ||
               !(~group->bits[mark] | (address & (group_size(marks) - 1) & -LINE)))) {
    general_access_hook(thread, cells, word, address);
    return;
  }
  group->bits[mark] |= marks_of_bytes(marks, address, access_size(word));
  pane_open(window_of(thread, address), mark,
            marks_widen(marks, group, mark, marks_run(marks, group, mark, address)));
  class_note_open(thread, address);
}

QUICK_HOOK(any_chunk_hook) { mark_only(thread, cells, word, address); }

QUICK_HOOK(footprint_hook) {
  /* The test makes the shifts constants. */
  if (likely(thread->quick.marks->chunk_shift == __builtin_ctz(USUAL_CHUNK)))
    mark_only(thread, cells, word, address);
  else
    any_chunk_hook(thread, cells, word, address);
}

QUICK_HOOK(quick_site_hook) {
  uint64_t size = site_word_size(word);
  if (size && !dispatch_short_range(thread, cells, site_word_index(word), address, size))
    general_site_hook(thread, cells, word, address);
}

/* For a thread with visits. A small variable has only to be logged. */
QUICK_HOOK(quick_stack_hook) {
  if (unlikely(site_word_size(word) - 1 >= LARGE_VARIABLE - 1 || thread->watch.every_access ||
               !stack_log_add(&thread->visits->stack_log, cells, word, address)))
    general_stack_hook(thread, cells, word, address);
}

static void use_for_accesses(struct thread *thread, quick_hook *load, quick_hook *store) {
  thread->quick.access[false] = load;
  thread->quick.access[true] = store;
}

static void use_trampolines(struct thread *thread, hook_function *load, hook_function *store) {
  thread->shared.hooks[MPROF_HOOK_LOAD] = load;
  thread->shared.hooks[MPROF_HOOK_STORE] = store;
}

void quick_hooks_install(struct thread *thread) {
  const struct geometry *data = &settings.caches[LEVEL_D1];
  bool marks = analysis_is_running(ANALYSIS_FOOTPRINT);
  thread->quick = (struct quick_path){{general_access_hook, general_access_hook},
                                      quick_site_hook,
                                      general_frame_hook,
                                      quick_stack_hook,
                                      caches_of(thread),
                                      marks_of(thread),
                                      &marks_of(thread)->plain_hints,
                                      settings.line_size == LINE};
  use_trampolines(thread, quick_load_trampoline, quick_store_trampoline);
  thread->shared.hooks[MPROF_HOOK_SITE] = quick_site_trampoline;
  if (thread->visits)
    thread->shared.hooks[MPROF_HOOK_STACK] = quick_stack_trampoline;
  if (settings.line_size != LINE)
    return;
  if (!analysis_is_running(ANALYSIS_CACHE)) {
    if (marks)
      use_for_accesses(thread, footprint_hook, footprint_hook);
    return;
  }
  if (!data->size || !data->write_allocate)
    return;
  /* A line of the simulated stack is never marked or watched. */
  if (settings.spills)
    thread->shared.hooks[MPROF_HOOK_FRAME] = cache_frame_trampoline;
  if (!marks) {
    use_for_accesses(thread, cache_load_hook, cache_store_hook);
    if (!thread->visits)
      use_trampolines(thread, cache_load_trampoline, cache_store_trampoline);
  } else if (settings.chunk == USUAL_CHUNK) {
    use_for_accesses(thread, marking_load_hook, marking_store_hook);
    use_trampolines(thread, marked_load_trampoline, marked_store_trampoline);
  }
}
