#include "runtime/dispatch/windows.h"

#include "runtime/analyses/cache/cache.h"
#include "runtime/analyses/cache/fetch.h"
#include "runtime/analyses/cache/newest.h"
#include "runtime/analyses/cache/schedule.h"
#include "runtime/analyses/footprint/footprint.h"
#include "runtime/model/frames.h"

#include <limits.h>

static const struct mprof_bounds everything = {0, UINT64_MAX}, nothing = {0, 0};

/* Closes the windows that have a bit in `classes`, which is repeated for each 64 windows. */
static void close_windows(struct thread *thread, uint64_t classes) {
  enum { IN_WORD = sizeof(uint64_t) };
  for (size_t word = 0; word <= thread->shared.window_mask / MPROF_WINDOW_SIZE / IN_WORD; word++) {
    for (uint64_t left = thread->windows.open_words[word]; left; left &= left - 1) {
      size_t index = word * IN_WORD + (size_t)__builtin_ctzll(left) / CHAR_BIT;
      struct mprof_window *window = &thread->shared.windows[index];
      if (!(classes >> index % 64 & 1))
        continue;
      window->bounds[0].high = window->bounds[1].high = window->kept[WINDOW_NEWEST] = 0;
      thread->windows.is_open[index] = false;
    }
  }
}

void windows_open_all(struct thread *thread) {
  window_open(thread, thread->shared.windows, everything, everything);
}

void windows_switch(struct thread *thread, enum mode mode) {
  close_windows(thread, UINT64_MAX);
  thread->shared.window_mask = 0;
  if (mode == MODE_OFF) {
    windows_open_all(thread);
    /* Blocks write their stamps even while the thread is off. */
    if (analysis_is_running(ANALYSIS_CACHE))
      fetch_drop_listeners(caches_of(thread));
  } else if (analysis_is_running(ANALYSIS_CACHE)) {
    thread->shared.window_mask = caches_of(thread)->class_mask;
  } else if (mode == MODE_ON && analysis_is_running(ANALYSIS_FOOTPRINT)) {
    thread->shared.window_mask = (MPROF_WINDOW_COUNT - 1) * MPROF_WINDOW_SIZE;
  }
}

ALWAYS_INLINE struct misses *charged_for(struct thread *thread, struct frame *frame,
                                         uint32_t site_index) {
  struct frame_site *site =
      likely(thread->mode == MODE_ON) ? frame_site_of(frame, site_index) : NULL;
  return likely(site) ? misses_of(site) : &caches_of(thread)->uncounted;
}

/* Gives a window the bounds that hold at an address, all of whose accesses have been dealt with. */
ALWAYS_INLINE void reopen(struct thread *thread, uint64_t address,
                          const struct chunk_group *group) {
  struct mprof_window *window = window_of(thread, address);
  struct mprof_bounds loads = everything, stores = everything;
  if (analysis_is_running(ANALYSIS_CACHE)) {
    uint64_t newest = window->kept[WINDOW_NEWEST], start = newest & -settings.line_size;
    loads = newest ? (struct mprof_bounds){start, start + settings.line_size} : nothing;
    stores = newest & NEWEST_DIRTY ? loads : nothing;
  }
  if (is_marking(thread)) {
    const struct marks *marks = marks_of(thread);
    loads = group ? overlap(loads, marks_run(marks, group, MARK_LOAD, address)) : nothing;
    stores = group ? overlap(stores, marks_run(marks, group, MARK_STORE, address)) : nothing;
  }
  window_open(thread, window, loads, stores);
}

/* Without the cache any window may cover any marked addresses, so the next lines get them too. */
static void open_stretch(struct thread *thread, enum mark mark, uint64_t address) {
  enum { LINES_AHEAD = 16 };
  struct mprof_bounds stretch = marks_stretch(marks_of(thread), mark, address);
  for (unsigned line = 0; line < LINES_AHEAD && address < stretch.high; line++) {
    struct mprof_window *window = window_of(thread, address);
    window_set_open(thread, window);
    window->bounds[mark] = stretch;
    address += MPROF_WINDOW_SIZE;
  }
}

ALWAYS_INLINE void simulate(struct thread *thread, struct misses *charged, uint64_t address,
                            uint64_t end, bool is_store) {
  struct caches *caches = caches_of(thread);
  const struct shape *shape = data_shape(caches);
  bool is_news = !shape->sets;
  for (uint64_t start = address & -settings.line_size; shape->sets && start < end;
       start += settings.line_size) {
    if (newest_note(&window_of(thread, start)->kept[WINDOW_NEWEST], shape, start, is_store)) {
      reopen(thread, start, NULL);
      is_news = true;
    }
  }
  if (is_news)
    caches_request(caches, request_of(charged, address, end - address,
                                      is_store ? REQUEST_WRITE : REQUEST_READ));
}

void windows_access(struct thread *thread, struct frame *frame, uint32_t site, uint64_t address,
                    uint64_t size) {
  const struct mprof_site *row = &frame->function->sites[site];
  bool is_store = row->kind == MPROF_SITE_STORE;
  uint64_t end = address + size;
  const struct mprof_bounds *open = &window_of(thread, address)->bounds[is_store];
  bool is_wild = end + settings.line_size < address; /* it would wrap, and is about to fault */
  if (is_wild || (address >= open->low && end <= open->high))
    return;
  if (analysis_is_running(ANALYSIS_CACHE)) {
    struct misses *charged = charged_for(thread, frame, site);
    uint64_t piece_mask = is_cut_into_pieces(row, size) ? settings.line_size - 1 : UINT64_MAX;
    for (uint64_t at = address, last = 0; at < end; at = last + 1) {
      last = min_u64(end - 1, at | piece_mask);
      simulate(thread, charged, at, last + 1, is_store);
    }
  }
  enum mark mark = is_store ? MARK_STORE : MARK_LOAD;
  if (is_marking(thread) && !analysis_is_running(ANALYSIS_CACHE)) {
    if (marks_add(marks_of(thread), mark, address, size))
      open_stretch(thread, mark, address);
  } else {
    reopen(thread, end - 1,
           is_marking(thread) ? marks_add(marks_of(thread), mark, address, size) : NULL);
  }
}

void windows_stream(struct thread *thread, struct frame *frame, const struct mprof_block *block,
                    const struct mprof_streams *streams) {
  const struct mprof_site *rows = &frame->function->sites[block->first_site];
  for (uint32_t site = 0, count = is_marking(thread) ? block->site_count : 0; site < count;
       site++) {
    enum mark mark = rows[site].kind == MPROF_SITE_STORE ? MARK_STORE : MARK_LOAD;
    marks_add_stream(marks_of(thread), mark, streams->sites[site], rows[site].size, streams->trips);
  }
  if (!analysis_is_running(ANALYSIS_CACHE))
    return;
  struct caches *caches = caches_of(thread);
  for (uint32_t site = 0; site < block->site_count; site++)
    caches->sites[site] = (struct step){
        request_of(charged_for(thread, frame, block->first_site + site),
                   streams->sites[site].address, rows[site].size,
                   rows[site].kind == MPROF_SITE_STORE ? REQUEST_WRITE : REQUEST_READ),
        (uint64_t)streams->sites[site].stride};
  close_windows(thread, schedule_run(caches, block->site_count, streams->trips));
}
