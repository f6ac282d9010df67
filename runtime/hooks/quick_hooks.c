/* Hooks for the commonest cases: a counting thread, 64-byte lines, and an access that lies in one
 * of them. Whatever is out of the ordinary goes to the general hook, for which a part that has been
 * done already is harmless. Hook-safe code. */
#include "runtime/analyses/cache/fetch_counts.h"
#include "runtime/analyses/cache/newest.h"
#include "runtime/analyses/footprint/footprint.h"
#include "runtime/dispatch/visits.h"
#include "runtime/dispatch/windows.h"
#include "runtime/hooks/hooks.h"

enum { LINE = MPROF_WINDOW_SIZE, USUAL_CHUNK = 16, CHUNKS_IN_LINE = LINE / USUAL_CHUNK };

_Static_assert((int)FORM_SIZE_SHIFT == MPROF_ACCESS_SIZE_SHIFT && REQUEST_WRITE == 1,
               "an access word holds a request's form");

#define QUICK_HOOK(name)                                                                           \
  HOOK_SAFE __attribute__((noinline)) static void name(struct thread *thread, void *cells,         \
                                                       uint64_t word, uint64_t address)

QUICK_HOOK(general_access_hook) { access_hook(thread, &(struct record){cells, word, 0, address}); }
QUICK_HOOK(general_site_hook) { site_hook(thread, &(struct record){cells, word, 0, address}); }
QUICK_HOOK(general_frame_hook) { frame_hook(thread, &(struct record){cells, word, 0, address}); }

/* Queues a request, and notes that its line is now the newest. False if there is no room. */
ALWAYS_INLINE bool request_line(struct thread *thread, struct request request, bool is_store) {
  struct caches *caches = thread->quick.caches;
  struct mprof_window *window = window_of(thread, request.address);
  struct request *next = caches_next(caches);
  if (unlikely(next == caches->requests_end))
    return false;
  *next = request;
  window->kept[WINDOW_NEWEST] = newest_after(request.address & -LINE, is_store);
  if (!is_store)
    window->bounds[MARK_STORE].high = 0;
  window_set_open(thread, window);
  caches_commit(caches, next + 1);
  return true;
}

ALWAYS_INLINE struct mprof_bounds line_around(uint64_t address) {
  return (struct mprof_bounds){address & -LINE, (address & -LINE) + LINE};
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

ALWAYS_INLINE struct mprof_bounds marked_part(uint64_t group_bits, uint64_t address) {
  uint64_t marks =
      (group_bits >> address / LINE * CHUNKS_IN_LINE % CHUNKS_IN_GROUP) % (1 << CHUNKS_IN_LINE);
  const struct marked_bytes *bytes = &marked_around[marks][address % LINE / USUAL_CHUNK];
  return (struct mprof_bounds){(address & -LINE) + bytes->low, (address & -LINE) + bytes->high};
}

ALWAYS_INLINE bool request_for_site(struct thread *thread, void *cells, uint64_t word,
                                    uint64_t address, bool is_store) {
  struct frame_site *site = frame_of_cells(cells)->sites[access_site(word)];
  return likely(site) &&
         request_line(thread, (struct request){&site->misses, address, (uint8_t)word}, is_store);
}

/* The word's low byte is twice the size, plus 1 for a store. */
ALWAYS_INLINE bool is_in_one_line(uint64_t word, uint64_t address) {
  return likely(2 * (address % LINE) + (uint8_t)word <= 2 * LINE + 1);
}

/* For a line that concerns only the cache, and so traps only with what is new to that. */
ALWAYS_INLINE bool access_plain_line(struct thread *thread, void *cells, uint64_t word,
                                     uint64_t address, bool is_store, bool may_load) {
  struct mprof_window *window = window_of(thread, address);
  if (!is_in_one_line(word, address) || !request_for_site(thread, cells, word, address, is_store))
    return false;
  uint64_t start = address & -LINE;
  window->bounds[MARK_LOAD] = (struct mprof_bounds){start, start + may_load * LINE};
  if (is_store)
    window->bounds[MARK_STORE] = line_around(address);
  return true;
}

ALWAYS_INLINE bool needs_visit(struct thread *thread, uint64_t address) {
  return unlikely(is_watched(thread, address / LINE)) &&
         (thread->watch.every_access || !line_is_hot(thread, address & -LINE));
}

ALWAYS_INLINE struct chunk_group *group_of(struct thread *thread, uint64_t address) {
  return marks_hinted_group(thread->quick.marks, address / USUAL_CHUNK / CHUNKS_IN_GROUP);
}

ALWAYS_INLINE unsigned line_in_group(uint64_t address) {
  return address / LINE % (CHUNKS_IN_GROUP / CHUNKS_IN_LINE);
}

/* Marks an access, opens the marked part of its line, and notes when the line has become plain. */
ALWAYS_INLINE bool access_and_mark(struct thread *thread, void *cells, uint64_t word,
                                   uint64_t address, bool is_store) {
  struct chunk_group *group = group_of(thread, address);
  bool is_sampled = thread->visits && is_watched(thread, address / LINE);
  if (unlikely(!group) || !is_in_one_line(word, address) ||
      (is_sampled && needs_visit(thread, address)))
    return false;
  struct mprof_window *window = window_of(thread, address);
  if (!newest_absorbs(window->kept[WINDOW_NEWEST], address & -LINE, is_store) &&
      !request_for_site(thread, cells, word, address, is_store))
    return false;
  group->bits[is_store] |=
      bits_between(address / USUAL_CHUNK, (address + access_size(word) - 1) / USUAL_CHUNK);
  for (enum mark mark = MARK_LOAD; mark <= (enum mark)is_store; mark++) {
    struct mprof_bounds marked = window->bounds[mark] = marked_part(group->bits[mark], address);
    group->plain_lines[mark] |= (marked.high - marked.low == LINE && !is_sampled)
                                << line_in_group(address);
  }
  return true;
}

ALWAYS_INLINE bool access_if_plain(struct thread *thread, void *cells, uint64_t word,
                                   uint64_t address, bool is_store) {
  const struct chunk_group *group = group_of(thread, address);
  return likely(group && group->plain_lines[is_store] >> line_in_group(address) & 1 &&
                !thread->watch.every_access) &&
         access_plain_line(thread, cells, word, address, is_store,
                           !is_store ||
                               group->plain_lines[MARK_LOAD] >> line_in_group(address) & 1);
}

ALWAYS_INLINE bool access_cache(struct thread *thread, void *cells, uint64_t word, uint64_t address,
                                bool is_store) {
  return access_plain_line(thread, cells, word, address, is_store, true);
}

ALWAYS_INLINE bool access_unless_watched(struct thread *thread, void *cells, uint64_t word,
                                         uint64_t address, bool is_store) {
  return !needs_visit(thread, address) && access_cache(thread, cells, word, address, is_store);
}

/* Each try is a function of its own, so that the first needs few registers. */
#define ACCESS_HOOK(name, try, is_store, otherwise)                                                \
  QUICK_HOOK(name) {                                                                               \
    if (!try(thread, cells, word, address, is_store))                                              \
      otherwise(thread, cells, word, address);                                                     \
  }

ACCESS_HOOK(cache_load_hook, access_cache, false, general_access_hook)
ACCESS_HOOK(cache_store_hook, access_cache, true, general_access_hook)
ACCESS_HOOK(watching_load_hook, access_unless_watched, false, general_access_hook)
ACCESS_HOOK(watching_store_hook, access_unless_watched, true, general_access_hook)
ACCESS_HOOK(marking_load_hook, access_and_mark, false, general_access_hook)
ACCESS_HOOK(marking_store_hook, access_and_mark, true, general_access_hook)
ACCESS_HOOK(default_load_hook, access_if_plain, false, marking_load_hook)
ACCESS_HOOK(default_store_hook, access_if_plain, true, marking_store_hook)

/* For the footprint alone. In the first line of a full group, the general hook looks further. */
QUICK_HOOK(footprint_hook) {
  struct marks *marks = thread->quick.marks;
  struct chunk_group *group = marks_find_quickly(marks, address);
  enum mark mark = access_is_store(word) ? MARK_STORE : MARK_LOAD;
  if (unlikely(!is_in_one_line(word, address) || !group ||
               !(~group->bits[mark] | (address & (group_size(marks) - 1) & -LINE)))) {
    general_access_hook(thread, cells, word, address);
    return;
  }
  group->bits[mark] |= marks_of_bytes(marks, address, access_size(word));
  struct mprof_window *window = window_of(thread, address);
  window->bounds[mark] = marks_widen(marks, group, mark, marks_run(marks, group, mark, address));
  window_set_open(thread, window);
}

/* A line of the simulated stack is never marked or watched. */
QUICK_HOOK(cache_frame_hook) {
  const struct frame *frame = frame_of_cells(cells);
  struct request request = {known_fetch_misses(frame, frame_part(frame, word)), address,
                            simple_form((enum request_kind)word, sizeof(void *))};
  struct mprof_window *window = window_of(thread, address);
  if (unlikely(!request.charged || !request_line(thread, request, word)))
    general_frame_hook(thread, cells, word, address);
  else
    window->bounds[MARK_LOAD] = window->bounds[word] = line_around(address);
}

/* A range of run-time length that lies in its window has only to be counted, and a small stack
 * variable only to be logged. */
ALWAYS_INLINE bool pass_site(struct thread *thread, struct frame_site *site, uint64_t address,
                             uint64_t size) {
  const struct mprof_site *info = site->info;
  if (info->kind == MPROF_SITE_STACK_ALLOCATE)
    return thread->visits && visits_log_variable(thread, site, address, size);
  if (info->flags != (MPROF_SITE_RANGE | MPROF_SITE_DYNAMIC) || address + size < address ||
      !window_covers(thread, address, address + size, info->kind == MPROF_SITE_STORE))
    return false;
  site->accesses += range_pieces(address, size);
  site->bytes += size;
  return true;
}

QUICK_HOOK(quick_site_hook) {
  struct frame_site *site = frame_of_cells(cells)->sites[word % (1U << MPROF_SITE_BITS)];
  uint64_t size = word >> MPROF_SITE_BITS;
  if (size && !(site && pass_site(thread, site, address, size)))
    general_site_hook(thread, cells, word, address);
}

struct quick_path quick_path_for(const struct thread *thread) {
  const struct geometry *data = &settings.caches[LEVEL_D1];
  bool marks = analysis_is_running(ANALYSIS_FOOTPRINT);
  struct quick_path path = {{general_access_hook, general_access_hook},
                            quick_site_hook,
                            general_frame_hook,
                            caches_of(thread),
                            marks_of(thread)};
  if (settings.line_size != LINE)
    return path;
  if (!analysis_is_running(ANALYSIS_CACHE)) {
    path.access[0] = path.access[1] = marks ? footprint_hook : general_access_hook;
  } else if (data->size && data->write_allocate && (!marks || settings.chunk == USUAL_CHUNK)) {
    quick_hook *unmarked_load = thread->visits ? watching_load_hook : cache_load_hook;
    quick_hook *unmarked_store = thread->visits ? watching_store_hook : cache_store_hook;
    path.access[0] = marks ? default_load_hook : unmarked_load;
    path.access[1] = marks ? default_store_hook : unmarked_store;
    path.frame = cache_frame_hook;
  }
  return path;
}
