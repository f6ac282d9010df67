#include "runtime/dispatch/windows.h"

#include "runtime/analyses/cache/cache.h"
#include "runtime/analyses/cache/fetch.h"
#include "runtime/analyses/cache/newest.h"
#include "runtime/analyses/cache/schedule.h"
#include "runtime/analyses/cache/splits.h"
#include "runtime/analyses/footprint/footprint.h"
#include "runtime/data/site_objects.h"
#include "runtime/dispatch/visits.h"
#include "runtime/model/frames.h"
#include "support/bits.h"

void windows_open_all(struct thread *thread) {
  class_note_open(thread, 0);
  window_open(window_of(thread, 0), EVERY_ADDRESS, EVERY_ADDRESS);
}

void windows_switch(struct thread *thread, enum mode mode) {
  struct caches *caches = analysis_is_running(ANALYSIS_CACHE) ? caches_of(thread) : NULL;
  if (mode == MODE_OFF) {
    classes_restart(thread, 0, 1);
    windows_open_all(thread);
    /* Blocks write their stamps even while the thread is off. */
    if (caches)
      fetch_drop_listeners(caches);
  } else if (caches) {
    classes_restart(thread, caches->class_mask,
                    keeps_second_newest(data_shape(caches)) ? WINDOWS_IN_CLASS : 1);
  } else {
    bool marks = mode == MODE_ON && analysis_is_running(ANALYSIS_FOOTPRINT);
    classes_restart(thread, marks ? WINDOWS_SIZE - MPROF_WINDOW_SIZE : 0, 1);
  }
}

/* NULL if nobody needs it. Explain follows the lines of a thread that is only warm. */
ALWAYS_INLINE struct frame_site *site_if_needed(struct thread *thread, struct frame *frame,
                                                uint32_t site_index, uint64_t address) {
  struct frame_site *site =
      likely(thread->mode == MODE_ON) || thread->visits ? frame_site_of(frame, site_index) : NULL;
  if (site && thread->visits)
    visits_introduce(thread, site, address);
  return site;
}

ALWAYS_INLINE struct misses *charged_for(struct thread *thread, struct frame_site *site) {
  return likely(site && thread->mode == MODE_ON) ? &site->misses : &caches_of(thread)->uncounted;
}

ALWAYS_INLINE unsigned line_shift(void) { return (unsigned)__builtin_ctzll(settings.line_size); }

/* The used bytes around an address of a watched line. */
static struct bounds used_bounds(struct thread *thread, const struct line_use *use,
                                 uint64_t address) {
  /* A line whose scattered fields are used over and over has no more to tell. */
  enum { MOST_IDLE_TRAPS = 8 };
  if (thread->watch.every_access)
    return NO_ADDRESS;
  if (use->idle_traps >= MOST_IDLE_TRAPS || line_is_hot(thread, address & -settings.line_size))
    return EVERY_ADDRESS;
  unsigned unit_shift = unit_shift_for(line_shift());
  uint64_t unit = address >> unit_shift, bit = (address & (settings.line_size - 1)) >> unit_shift;
  struct bit_run run = bit_run_around(use->units, bit);
  return (struct bounds){(unit + 1 - run.below) << unit_shift, (unit + run.above) << unit_shift};
}

/* Gives a window the bounds that hold at an address, all of whose accesses have been dealt with. */
ALWAYS_INLINE void reopen(struct thread *thread, uint64_t address,
                          const struct chunk_group *group) {
  struct bounds loads = EVERY_ADDRESS, stores = EVERY_ADDRESS;
  if (analysis_is_running(ANALYSIS_CACHE)) {
    uint64_t newest = *newest_at(thread, address), start = newest_start(newest);
    loads = newest & NEWEST_KNOWN ? (struct bounds){start, start + settings.line_size} : NO_ADDRESS;
    if (thread->visits && is_watched(thread, start >> line_shift()))
      loads = bounds_overlap(loads, used_bounds(thread, line_use_at(thread, address), address));
    stores = newest & NEWEST_DIRTY ? loads : NO_ADDRESS;
  }
  if (is_marking(thread)) {
    const struct marks *marks = marks_of(thread);
    loads = group ? bounds_overlap(loads, marks_run(marks, group, MARK_LOAD, address)) : NO_ADDRESS;
    stores =
        group ? bounds_overlap(stores, marks_run(marks, group, MARK_STORE, address)) : NO_ADDRESS;
  }
  class_note_open(thread, address);
  window_open(window_of(thread, address), loads, stores);
}

/* Without the cache any window may cover any marked addresses, so the next lines get them too. */
static void open_stretch(struct thread *thread, enum mark mark, uint64_t address) {
  enum { LINES_AHEAD = 16 };
  struct bounds stretch = marks_stretch(marks_of(thread), mark, address);
  for (unsigned line = 0; line < LINES_AHEAD && address < stretch.high; line++) {
    class_note_open(thread, address);
    pane_open(window_of(thread, address), mark, stretch);
    address += MPROF_WINDOW_SIZE;
  }
}

/* Queues an access to some watched line. `news` is the number of a line that the caches must see,
 * if there is one, and the request's outcome is taken to be that line's. */
static void visit_lines(struct thread *thread, struct frame_site *site, struct request request,
                        uint64_t news) {
  FOR_EACH_LINE_PIECE (piece, request.address, request_size(&request)) {
    bool is_news = piece.line == news;
    if (is_watched(thread, piece.line) &&
        (thread->watch.every_access || !line_is_hot(thread, piece.line << line_shift()))) {
      struct line_use *use = line_use_at(thread, piece.address);
      bool is_idle = !is_news && !(piece.units & ~use->units);
      use->units |= piece.units;
      use->idle_traps += is_idle;
      if (!is_idle || thread->watch.every_access)
        visits_add(thread, site, piece.address, piece.units, is_news ? &request : NULL);
    } else if (is_news) {
      caches_request(caches_of(thread), request);
    }
  }
}

ALWAYS_INLINE void simulate(struct thread *thread, struct frame_site *site, uint64_t address,
                            uint64_t end, bool is_store) {
  struct caches *caches = caches_of(thread);
  const struct shape *shape = data_shape(caches);
  /* While every line is watched, so is every hit: explain's ideal cache and TLB are then exact. */
  bool is_all_news = !shape->sets || (thread->visits && thread->watch.period == 1);
  uint64_t news = is_all_news ? address >> line_shift() : NO_LINE;
  for (uint64_t start = address & -settings.line_size; shape->sets && start < end;
       start += settings.line_size) {
    uint64_t *newest = class_turn_slowly(thread, start);
    /* Explain takes any use that it does not see to have come at once after the last. */
    if (thread->visits && is_watched(thread, start >> line_shift()))
      class_isolate_newest(thread, start);
    if (newest_note(newest, shape, start, is_store)) {
      line_use_at(thread, start)->units = line_use_at(thread, start)->idle_traps = 0;
      reopen(thread, start, NULL);
      news = start >> line_shift();
    }
  }
  struct request request = request_of(charged_for(thread, site), address, end - address,
                                      is_store ? REQUEST_WRITE : REQUEST_READ);
  request.charged->splits += is_split(address, end - address, settings.line_size);
  if (thread->visits && site)
    visit_lines(thread, site, request, news);
  else if (news != NO_LINE)
    caches_request(caches, request);
}

void windows_access(struct thread *thread, struct frame *frame, uint32_t site, uint64_t address,
                    uint64_t size) {
  const struct mprof_site *row = &frame->function->sites[site];
  bool is_store = row->kind == MPROF_SITE_STORE;
  uint64_t end = address + size;
  bool is_wild = end + settings.line_size < address; /* it would wrap, and is about to fault */
  if (is_wild || class_absorbs(thread, (struct bounds){address, end}, is_store))
    return;
  if (analysis_is_running(ANALYSIS_CACHE)) {
    struct frame_site *known = site_if_needed(thread, frame, site, address);
    uint64_t piece_mask = is_cut_into_pieces(row, size) ? settings.line_size - 1 : UINT64_MAX;
    for (uint64_t at = address, last = 0; at < end; at = last + 1) {
      last = min_u64(end - 1, at | piece_mask);
      simulate(thread, known, at, last + 1, is_store);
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
  for (uint32_t site = 0; site < block->site_count; site++) {
    caches->sites[site] = (struct step){
        request_of(charged_for(thread, site_if_needed(thread, frame, block->first_site + site,
                                                      streams->sites[site].address)),
                   streams->sites[site].address, rows[site].size,
                   rows[site].kind == MPROF_SITE_STORE ? REQUEST_WRITE : REQUEST_READ),
        (uint64_t)streams->sites[site].stride};
    caches->sites[site].request.charged->splits +=
        splits_in(streams->sites[site], rows[site].size, streams->trips, settings.line_size);
  }
  caches->site_count = block->site_count;
  caches->trips = streams->trips;
  classes_close(thread, schedule_classes(caches));
  schedule_run(caches);
  if (thread->visits)
    visits_publish(thread->visits);
}
