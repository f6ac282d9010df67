#include "runtime/dispatch/decoder.h"

#include "runtime/dispatch/analyses.h"
#include "runtime/dispatch/records.h"
#include "runtime/dispatch/sampling.h"
#include "runtime/dispatch/stack_log.h"
#include "runtime/dispatch/tracker.h"
#include "runtime/model/frames.h"

/* Each task must put the program's registers aside, and pushes its code out of the processor. */
enum { QUEUE_SIZE = 16 * BATCH_SIZE };

bool decoder_start(struct thread *thread) {
  if (!analyses_want(WANTS_ACCESSES | WANTS_TREE))
    return true;
  thread->decoder = arena_allocate(&thread->arena, sizeof *thread->decoder);
  struct record *records = arena_allocate(&thread->arena, QUEUE_SIZE * sizeof *records);
  if (!thread->decoder || !records)
    return false;
  thread->decoder->thread = thread;
  thread->decoder->audience = EVERY_ANALYSIS;
  tracker_start(thread->decoder);
  thread->queue = (struct queue){
      .next = records, .end = records + QUEUE_SIZE, .taken = records, .records = records};
  return true;
}

void decoder_deliver(struct decoder *decoder) {
  if (!decoder->count && !decoder->side_access_count)
    return;
  struct event *accesses[BATCH_SIZE];
  struct batch batch = {.events = decoder->events,
                        .count = decoder->count,
                        .accesses = accesses,
                        .side_accesses = decoder->side_accesses,
                        .side_access_count = decoder->side_access_count,
                        .counted = decoder->thread->mode == MODE_ON};
  size_t count = 0;
  for (struct event *event = decoder->events; event < decoder->events + batch.count; event++) {
    accesses[count] = event;
    count += event_is_access(event);
  }
  batch.access_count = count;
  analyses_consume(decoder->thread, &batch, decoder->audience);
  decoder->count = decoder->side_access_count = 0;
}

__attribute__((noinline)) static void add_pieces(struct decoder *decoder, struct frame_site *site,
                                                 uint64_t address, uint64_t size, uint64_t clock) {
  bool is_whole = !is_cut_into_pieces(site->info, size);
  for (uint64_t at = address, end = at + size, piece; at < end; at += piece) {
    piece = is_whole ? size : min_u64(end - at, settings.line_size - at % settings.line_size);
    decoder_add(decoder, (struct event){.kind = site->info->kind == MPROF_SITE_STORE ? EVENT_STORE
                                                                                     : EVENT_LOAD,
                                        .size = (uint16_t)piece,
                                        .site = site,
                                        .address = at,
                                        .clock = clock});
  }
}

__attribute__((always_inline)) static inline void decode_access(struct decoder *decoder,
                                                                const struct record *record) {
  struct frame_site *site =
      frame_site_of(frame_of_cells(record->subject), access_site(record->word));
  if (!site)
    return;
  uint32_t size = access_size(record->word);
  uint64_t first = record->address, last = first + size - 1,
           clock = record->clock - site->ticks_ahead;
  if (__builtin_expect((first ^ last) >= settings.line_size, 0) &&
      site->info->flags & MPROF_SITE_RANGE) {
    site->accesses += decoder->thread->mode == MODE_ON ? range_pieces(first, size) - 1 : 0;
    add_pieces(decoder, site, first, size, clock);
    return;
  }
  decoder_add(decoder,
              (struct event){.kind = access_is_store(record->word) ? EVENT_STORE : EVENT_LOAD,
                             .size = (uint16_t)size,
                             .site = site,
                             .address = first,
                             .clock = clock});
}

__attribute__((noinline)) static void decode_other(struct decoder *decoder,
                                                   const struct record *record) {
  uint64_t detail = record->word & ~RECORD_KIND_MASK;
  switch (record->word & RECORD_KIND_MASK) {
  case 0:
    decode_access(decoder, record);
    break;
  case RECORD_CYCLES:
    decoder->cycles = record->address;
    break;
  case RECORD_SIDE:
    decoder->side_accesses[decoder->side_access_count++] =
        (struct side_access){(uint32_t)decoder->count, detail, record->address, record->subject};
    if (decoder->side_access_count == COUNT_OF(decoder->side_accesses))
      decoder_deliver(decoder);
    break;
  case RECORD_LIFETIME:
    decoder_add(decoder, (struct event){.kind = (uint8_t)detail,
                                        .site = record->subject,
                                        .address = record->address,
                                        .extent = record->clock});
    break;
  default: {
    struct frame_site *site =
        frame_site_of(frame_of_cells(record->subject), site_word_index(detail));
    if (site)
      add_pieces(decoder, site, record->address, site_word_size(detail), record->clock);
  }
  }
}

ALWAYS_INLINE void decode_record(struct decoder *decoder, const struct record *record) {
  uint64_t kind = record->word & RECORD_KIND_MASK;
  if (kind == RECORD_BLOCK)
    tracker_arrive(decoder, record);
  else
    decode_other(decoder, record);
}

static void note_header(struct record_batch *batch) {
  batch->header_frame = batch->thread->decoder->top->frame;
  batch->header_word = batch->thread->decoder->top->header;
}

static size_t decode_for_analysis(struct record_batch *batch, const struct record *record,
                                  const struct event **events) {
  struct decoder *decoder = batch->thread->decoder;
  decode_record(decoder, record);
  note_header(batch);
  size_t count = decoder->count;
  decoder->count = 0;
  *events = decoder->events;
  return count;
}

/* Whether an analysis took the records as they are. */
static bool offer_records(struct thread *thread, const struct record *records, size_t count) {
  struct record_batch batch = {
      .thread = thread, .records = records, .count = count, .decode = decode_for_analysis};
  note_header(&batch);
  return analyses_consume_records(thread, &batch);
}

static void decode_queue(struct thread *thread) {
  struct queue *queue = &thread->queue;
  const struct record *record = queue->taken,
                      *end = atomic_load_explicit(&queue->next, memory_order_acquire);
  struct decoder *decoder = thread->decoder;
  if (record != end && !decoder->count && offer_records(thread, record, end - record))
    record = end;
  for (; record != end; record++)
    if (!(record->word & RECORD_KIND_MASK))
      decode_access(decoder, record);
    else if (tracker_is_repeat(decoder, record))
      tracker_repeat(decoder, record);
    else
      decode_record(decoder, record);
  queue->taken = (struct record *)end;
  if (thread == thread_current()) {
    queue->taken = queue->records;
    atomic_store_explicit(&queue->next, queue->records, memory_order_relaxed);
  }
}

void decode_streams(struct thread *thread, struct frame *frame, const struct mprof_block *block,
                    const struct mprof_streams *streams, uint64_t clock) {
  struct decoder *decoder = thread->decoder;
  decode_queue(thread);
  struct event firsts[MPROF_MOST_STREAMS];
  uint64_t ticks = (uint64_t)block->instructions * MPROF_TICKS_PER_INSTRUCTION;
  for (uint32_t index = 0; index < block->site_count; index++) {
    struct frame_site *site = frame_site_of(frame, block->first_site + index);
    if (!site)
      return;
    firsts[index] =
        (struct event){.kind = site->info->kind == MPROF_SITE_STORE ? EVENT_STORE : EVENT_LOAD,
                       .size = (uint16_t)site->info->size,
                       .site = site,
                       .address = streams->sites[index].address,
                       .clock = clock + ticks - block->site_count + index + 1};
  }
  struct node *loop = analyses_want(WANTS_TREE) ? tracker_innermost_loop(decoder) : NULL;
  if (loop) {
    decoder_deliver(decoder);
    decoder->audience = analyses_consume_streams(
        thread, &(struct stream_batch){firsts, streams->sites, block->site_count, streams->trips,
                                       ticks, thread->mode == MODE_ON});
  }
  for (uint64_t iteration = 0; decoder->audience && iteration < streams->trips; iteration++) {
    decoder->clock = clock + iteration * ticks;
    if (iteration && loop)
      decoder_add(decoder, (struct event){.kind = EVENT_ITERATE,
                                          .node = loop,
                                          .cycles = decoder->cycles,
                                          .clock = decoder->clock});
    for (uint32_t index = 0; index < block->site_count; index++) {
      struct event event = firsts[index];
      event.address += iteration * (uint64_t)streams->sites[index].stride;
      event.clock += iteration * ticks;
      decoder_add(decoder, event);
    }
  }
  decoder->clock = clock + (streams->trips - 1) * ticks;
  decoder_deliver(decoder);
  decoder->audience = EVERY_ANALYSIS;
}

void thread_flush(struct thread *thread) {
  decode_queue(thread);
  if (thread->decoder)
    decoder_deliver(thread->decoder);
  if (thread->visits && thread == thread_current())
    stack_log_replay(thread);
  if (thread->visits)
    sampling_flush(thread);
  analyses_flush(thread);
}

void decoder_unwind(struct thread *thread, bool is_partial) {
  thread_flush(thread);
  if (!thread->decoder)
    return;
  thread->decoder->clock = max_u64(thread->decoder->clock, thread->shared.clock);
  thread->decoder->cycles = cpu_cycles();
  tracker_unwind(thread->decoder, is_partial);
  decoder_deliver(thread->decoder);
}
