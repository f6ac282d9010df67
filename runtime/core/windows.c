#include "runtime/core/windows.h"

#include "runtime/cache/cache.h"
#include "runtime/cache/fetch.h"
#include "runtime/cache/schedule.h"
#include "runtime/core/frames.h"
#include "runtime/core/gate.h"
#include "runtime/core/hooks.h"
#include "runtime/footprint/footprint.h"

/* The word of a window's `reserved` that says it is among the thread's open_windows. */
enum { WINDOW_LISTED = 2 };

static const struct mprof_bounds everything = {0, UINT64_MAX};

uint64_t range_piece_size;

void windows_start(void) {
  range_piece_size = MPROF_WINDOW_SIZE;
  for (enum level level = LEVEL_LL; level >= LEVEL_D1; level--)
    if (settings.caches[level].size)
      range_piece_size = settings.caches[level].line;
}

void windows_switch(struct thread *thread, enum mode mode) {
  struct mprof_window **open = thread->open_windows.items;
  for (size_t index = 0; index < thread->open_windows.count; index++) {
    window_close(open[index]);
    open[index]->reserved[WINDOW_LISTED] = false;
  }
  thread->open_windows.count = 0;
  /* Probes write their stamps even while the thread is off. */
  if (mode == MODE_OFF && analysis_is_running(ANALYSIS_CACHE))
    fetch_drop_listeners(caches_of(thread));
}

ALWAYS_INLINE void open_window(struct thread *thread, struct mprof_window *window,
                               struct mprof_bounds loads, struct mprof_bounds stores) {
  if (unlikely(!window->reserved[WINDOW_LISTED]) && !gates_append(thread, &thread->open_windows, window))
    return;
  window->reserved[WINDOW_LISTED] = true;
  window->bounds[0] = loads;
  window->bounds[1] = stores;
}

ALWAYS_INLINE struct mprof_bounds overlap(struct mprof_bounds a, struct mprof_bounds b) {
  return (struct mprof_bounds){max_u64(a.low, b.low), min_u64(a.high, b.high)};
}

ALWAYS_INLINE bool is_marking(const struct thread *thread) {
  return thread->mode == MODE_ON && analysis_is_running(ANALYSIS_FOOTPRINT);
}

ALWAYS_INLINE struct misses *charged_for(struct thread *thread, struct frame *frame, uint32_t site) {
  struct use *use = likely(thread->mode == MODE_ON) ? frame_use_quickly(frame, site) : NULL;
  return likely(use) ? misses_of(use) : &caches_of(thread)->uncounted;
}

static void simulate_pieces(struct thread *thread, struct frame *frame, uint32_t site, struct access access) {
  struct misses *charged = charged_for(thread, frame, site);
  bool is_cut = is_cut_into_pieces(&frame->function->sites[site], access.size);
  for (uint64_t end = access.address + access.size; access.address < end; access.address += access.size) {
    if (is_cut)
      access.size = min_u64(end, (access.address | (range_piece_size - 1)) + 1) - access.address;
    data_access_anyhow(caches_of(thread), access, true, charged);
  }
}

void windows_access_in_turn(struct thread *thread, struct frame *frame, uint32_t site, struct access access) {
  access.is_store = frame->function->sites[site].kind == MPROF_SITE_STORE;
  if (analysis_is_running(ANALYSIS_CACHE))
    simulate_pieces(thread, frame, site, access);
  if (is_marking(thread))
    marks_add(marks_of(thread), (enum mark)access.is_store, access.address, access.size);
}

__attribute__((noinline)) static void access_while_off(struct thread *thread, uint64_t address) {
  struct mprof_window *window = window_of(thread->shared.windows, address);
  if (analysis_is_running(ANALYSIS_CACHE))
    data_disown(caches_of(thread), window);
  open_window(thread, window, everything, everything);
}

/* Returns whether it was a short copy, whose block has counted one access for it. */
__attribute__((noinline)) static bool access_as_range(struct thread *thread, struct frame *frame,
                                                      uint32_t site, struct access access) {
  if (!(frame->function->sites[site].flags & MPROF_SITE_RANGE))
    return false;
  struct use *use = thread->mode == MODE_ON ? frame_use_quickly(frame, site) : NULL;
  if (use)
    use->accesses += range_pieces(access.address, access.size) - 1;
  windows_access_in_turn(thread, frame, site, access);
  return true;
}

void access_hook(struct thread *thread, const struct record *probe) {
  struct access access = {probe->address, access_size(probe->word), probe->clock, access_is_store(probe->word)};
  if (unlikely(thread->mode == MODE_OFF)) {
    access_while_off(thread, access.address);
    return;
  }
  struct frame *frame = own_frame(thread, probe->subject);
  uint32_t site = access_site(probe->word);
  bool straddles = (access.address ^ (access.address + access.size - 1)) >= range_piece_size;
  if (unlikely(!frame || (straddles && access_as_range(thread, frame, site, access))))
    return;

  struct mprof_window *window = window_of(thread->shared.windows, access.address);
  struct mprof_bounds loads = everything, stores = everything;
  if (analysis_is_running(ANALYSIS_CACHE)) {
    struct caches *caches = caches_of(thread);
    data_access(caches, access, charged_for(thread, frame, site));
    uint32_t shift = caches->data.shape.line_shift;
    uint64_t line = access.address >> shift;
    bool owns = window->reserved[WINDOW_OWNER] == line + 1;
    loads = (struct mprof_bounds){line << shift, owns ? (line + 1) << shift : 0};
    stores = (struct mprof_bounds){loads.low, window->reserved[WINDOW_DIRTY] ? loads.high : 0};
    /* The window's stamp would be credited to its owner, so it must stay as it is. */
    if (unlikely(!owns) && is_marking(thread))
      marks_add(marks_of(thread), (enum mark)access.is_store, access.address, access.size);
    if (unlikely(!owns))
      return;
  }
  if (is_marking(thread)) {
    struct marks *marks = marks_of(thread);
    const struct chunk_group *group = marks_add(marks, (enum mark)access.is_store, access.address, access.size);
    if (unlikely(!group))
      return;
    uint64_t last = access.address + access.size - 1;
    loads = overlap(loads, marks_run(marks, group, MARK_LOAD, last));
    stores = overlap(stores, marks_run(marks, group, MARK_STORE, last));
  }
  open_window(thread, window, loads, stores);
}

void windows_stream(struct thread *thread, struct frame *frame, const struct mprof_block *block,
                    const struct mprof_streams *streams, uint64_t clock) {
  const struct mprof_site *rows = &frame->function->sites[block->first_site];
  if (is_marking(thread))
    for (uint32_t site = 0; site < block->site_count; site++)
      marks_add_stream(marks_of(thread), rows[site].kind == MPROF_SITE_STORE ? MARK_STORE : MARK_LOAD,
                       streams->sites[site], rows[site].size, streams->trips);
  if (!analysis_is_running(ANALYSIS_CACHE))
    return;
  struct strided_site sites[block->site_count + 1]; /* the program's stack may be small */
  uint64_t ticks = (uint64_t)block->instructions * MPROF_TICKS_PER_INSTRUCTION;
  for (uint32_t site = 0; site < block->site_count; site++)
    sites[site] = (struct strided_site){
        {streams->sites[site].address, rows[site].size, clock + ticks - block->site_count + site + 1,
         rows[site].kind == MPROF_SITE_STORE},
        streams->sites[site].stride,
        charged_for(thread, frame, block->first_site + site)};
  schedule_run(caches_of(thread), &(struct strided_loop){sites, block->site_count, streams->trips, ticks});
}

struct block_fetch {
  struct fetch fetch;
  struct frame *frame;
  uint32_t block;
};

static void add_fetch_misses_task(struct thread *thread, void *argument) {
  const struct block_fetch *run = argument;
  struct frame *frame = run->frame;
  if (!frame->fetch_misses)
    frame->fetch_misses = arena_allocate(&thread->arena, frame->function->block_count * sizeof(struct misses *));
  if (frame->fetch_misses)
    frame->fetch_misses[run->block] = arena_allocate(&thread->arena, sizeof(struct misses));
}

static struct misses *known_fetch_misses(const struct block_fetch *run) {
  return run->frame->fetch_misses ? run->frame->fetch_misses[run->block] : NULL;
}

static struct misses *charged_for_fetch(const struct fetch *fetch) {
  struct block_fetch *run = (struct block_fetch *)fetch;
  struct thread *thread = run->frame->thread;
  /* The outer levels must see the accesses that came first. */
  if (analyses.wants & WANTS_ACCESSES)
    queue_overflow(thread);
  if (thread->mode != MODE_ON)
    return &caches_of(thread)->uncounted;
  if (!known_fetch_misses(run))
    thread_run(thread, add_fetch_misses_task, run);
  if (known_fetch_misses(run))
    return known_fetch_misses(run);
  note_loss("instruction misses were not counted, for lack of memory", 1);
  return &caches_of(thread)->uncounted;
}

bool windows_fetch(struct thread *thread, struct frame *frame, uint32_t block, uint64_t clock) {
  const struct function *function = frame->function;
  const struct mprof_block *row = &function->blocks[block];
  const struct mprof_span *spans = &function->spans[row->first_span];
  struct mprof_block_cell *cell = &frame_blocks(frame)[block];
  if (!gate_is_listed(&cell->gate) && is_marking(thread))
    for (uint32_t span = 0; span < row->span_count; span++)
      marks_add(marks_of(thread), MARK_CODE, function->address + spans[span].offset, spans[span].size);
  if (!analysis_is_running(ANALYSIS_CACHE))
    return true;
  struct block_fetch run = {
      {cell, function->address, spans, row->span_count, clock, settings.shortcuts, charged_for_fetch}, frame, block};
  return fetch_block(caches_of(thread), &run.fetch);
}
