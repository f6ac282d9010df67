#include "runtime/core/cook.h"

#include "runtime/cache/cache.h"
#include "runtime/core/frames.h"
#include "runtime/core/hooks.h"
#include "runtime/core/tracker.h"
#include "runtime/core/windows.h"

enum { QUEUE_SIZE = 2 * BATCH_SIZE };

bool cook_start(struct thread *thread) {
  if (!analyses.wants)
    return true;
  thread->cook = arena_allocate(&thread->arena, sizeof *thread->cook);
  struct record *records = arena_allocate(&thread->arena, QUEUE_SIZE * sizeof *records);
  if (!thread->cook || !records)
    return false;
  thread->cook->thread = thread;
  thread->cook->audience = EVERY_ANALYSIS;
  tracker_start(thread->cook);
  thread->queue = (struct queue){records, records + QUEUE_SIZE, records, records};
  return true;
}

void cook_serve(struct cook *cook) {
  if (!cook->count)
    return;
  struct event *accesses[BATCH_SIZE];
  struct batch batch = {.events = cook->events,
                        .count = cook->count,
                        .accesses = accesses,
                        .counted = cook->thread->mode == MODE_ON};
  size_t count = 0;
  for (struct event *event = cook->events; event < cook->events + batch.count; event++) {
    accesses[count] = event;
    count += event_is_access(event);
  }
  batch.access_count = count;
  analyses_consume(cook->thread, &batch, cook->audience);
  cook->count = 0;
}

static inline struct use *use_of(const struct cook *cook, const struct record *record,
                                 uint32_t site) {
  struct frame *frame = own_frame(cook->thread, record->subject);
  return frame ? frame_use_quickly(frame, site) : NULL;
}

__attribute__((noinline)) static void add_pieces(struct cook *cook, struct use *use,
                                                 const struct record *record, uint64_t size) {
  bool is_whole = !is_cut_into_pieces(use->site, size);
  for (uint64_t at = record->address, end = at + size, piece; at < end; at += piece) {
    piece = is_whole ? size : min_u64(end - at, range_piece_size - at % range_piece_size);
    cook_add(cook,
             (struct event){.kind = use->site->kind == MPROF_SITE_STORE ? EVENT_STORE : EVENT_LOAD,
                            .size = (uint16_t)piece,
                            .use = use,
                            .address = at,
                            .clock = record->clock});
  }
}

__attribute__((always_inline)) static inline void cook_access(struct cook *cook,
                                                              const struct record *record) {
  struct use *use = use_of(cook, record, access_site(record->word));
  if (!use)
    return;
  uint32_t size = access_size(record->word);
  uint64_t first = record->address, last = first + size - 1;
  if (__builtin_expect((first ^ last) >= range_piece_size, 0) &&
      use->site->flags & MPROF_SITE_RANGE) {
    use->accesses += cook->thread->mode == MODE_ON ? range_pieces(first, size) - 1 : 0;
    add_pieces(cook, use, record, size);
    return;
  }
  cook_add(cook, (struct event){.kind = access_is_store(record->word) ? EVENT_STORE : EVENT_LOAD,
                                .size = (uint16_t)size,
                                .use = use,
                                .address = first,
                                .clock = record->clock});
}

__attribute__((noinline)) static void cook_other(struct cook *cook, const struct record *record) {
  uint64_t detail = record->word & ~RECORD_KIND_MASK;
  switch (record->word & RECORD_KIND_MASK) {
  case RECORD_CYCLES:
    cook->cycles = record->address;
    break;
  case RECORD_LIFETIME:
    cook_add(cook, (struct event){.kind = (uint8_t)detail,
                                  .use = record->subject,
                                  .address = record->address,
                                  .extent = record->clock});
    break;
  default: {
    struct use *use = use_of(cook, record, detail & ((1U << MPROF_SITE_BITS) - 1));
    if (use)
      add_pieces(cook, use, record, detail >> MPROF_SITE_BITS);
  }
  }
}

void cook_record(struct cook *cook, const struct record *record) {
  uint64_t kind = record->word & RECORD_KIND_MASK;
  if (!kind)
    cook_access(cook, record);
  else if (kind != RECORD_BLOCK)
    cook_other(cook, record);
  else if (own_frame(cook->thread, record->subject))
    tracker_arrive(cook, record);
}

static void cook_queue(struct thread *thread) {
  struct queue *queue = &thread->queue;
  const struct record *record = queue->taken, *end = queue->next;
  atomic_thread_fence(memory_order_acquire);
  struct cook *cook = thread->cook;
  if (record != end && !cook->count && analyses_consume_records(thread, record, end - record))
    record = end;
  for (; record != end; record++)
    if (!(record->word & RECORD_KIND_MASK))
      cook_access(cook, record);
    else if (tracker_is_repeat(cook, record))
      tracker_repeat(cook, record);
    else
      cook_record(cook, record);
  queue->taken = (struct record *)end;
  if (thread == thread_current())
    queue->next = queue->taken = queue->records;
}

void cook_streams(struct thread *thread, struct frame *frame, const struct mprof_block *block,
                  const struct mprof_streams *streams, uint64_t clock) {
  struct cook *cook = thread->cook;
  cook_queue(thread);
  struct event firsts[MPROF_MOST_STREAMS];
  uint64_t ticks = (uint64_t)block->instructions * MPROF_TICKS_PER_INSTRUCTION;
  for (uint32_t index = 0; index < block->site_count; index++) {
    struct use *use = frame_use_quickly(frame, block->first_site + index);
    if (!use)
      return;
    firsts[index] =
        (struct event){.kind = use->site->kind == MPROF_SITE_STORE ? EVENT_STORE : EVENT_LOAD,
                       .size = (uint16_t)use->site->size,
                       .use = use,
                       .address = streams->sites[index].address,
                       .clock = clock + ticks - block->site_count + index + 1};
  }
  struct node *loop = analyses.wants & WANTS_TREE ? tracker_innermost_loop(cook) : NULL;
  if (loop) {
    cook_serve(cook);
    cook->audience = analyses_consume_streams(
        thread, &(struct stream_batch){firsts, streams->sites, block->site_count, streams->trips,
                                       ticks, thread->mode == MODE_ON});
  }
  for (uint64_t iteration = 0; cook->audience && iteration < streams->trips; iteration++) {
    cook->clock = clock + iteration * ticks;
    if (iteration && loop)
      cook_add(cook, (struct event){.kind = EVENT_ITERATE,
                                    .node = loop,
                                    .cycles = cook->cycles,
                                    .clock = cook->clock});
    for (uint32_t index = 0; index < block->site_count; index++) {
      struct event event = firsts[index];
      event.address += iteration * (uint64_t)streams->sites[index].stride;
      event.clock += iteration * ticks;
      cook_add(cook, event);
    }
  }
  cook->clock = clock + (streams->trips - 1) * ticks;
  cook_serve(cook);
  cook->audience = EVERY_ANALYSIS;
}

void thread_flush(struct thread *thread) {
  cook_queue(thread);
  if (thread->cook)
    cook_serve(thread->cook);
  if (analysis_is_running(ANALYSIS_CACHE))
    cache_flush(thread);
}

void cook_unwind(struct thread *thread, bool is_partial) {
  thread_flush(thread);
  if (!thread->cook)
    return;
  thread->cook->clock = max_u64(thread->cook->clock, thread->shared.clock);
  thread->cook->cycles = __builtin_ia32_rdtsc();
  tracker_unwind(thread->cook, is_partial);
  cook_serve(thread->cook);
}
