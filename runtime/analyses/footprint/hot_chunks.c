#include "runtime/analyses/footprint/hot_chunks.h"

#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"

struct references {
  uint64_t counts[MARK_COUNT];
};

/* Fetches are worked out afresh, from block counts, at each collection. */
static struct shadow chunks;

static bool add(enum mark mark, uint64_t address, uint64_t size, uint64_t count) {
  int shift = __builtin_ctzll(settings.chunk);
  for (uint64_t chunk = address >> shift; chunk <= (address + size - 1) >> shift; chunk++) {
    struct references *references = shadow_cell(&chunks, chunk, sizeof *references);
    if (!references)
      return false;
    if (threads_are_many)
      __atomic_fetch_add(&references->counts[mark], count, __ATOMIC_RELAXED);
    else
      references->counts[mark] += count;
  }
  return true;
}

bool hot_chunks_add(enum mark mark, uint64_t address, uint64_t size) {
  return add(mark, address, size, 1);
}

void hot_chunks_reset(void) { shadow_release(&chunks); }

static void add_fetches(const struct frame *frame) {
  const struct function *function = frame->function;
  for (uint32_t block = 0; block < function->block_count; block++) {
    const struct mprof_block *row = &function->blocks[block];
    uint64_t count = frame_block_count(frame, block);
    for (uint32_t span = row->first_span; count && span < row->first_span + row->span_count; span++)
      add(MARK_CODE, function->code + function->spans[span].offset, function->spans[span].size,
          count);
  }
}

static uint64_t total_of(const struct hot_chunk_row *row) {
  return row->loads + row->stores + row->fetches;
}

/* Keeps the best so far in order. Few chunks get past the first test. */
static void rank(struct vector *best, struct hot_chunk_row row) {
  bool has_grown = best->count < settings.top_chunks && vector_extend(best, sizeof row, 1);
  struct hot_chunk_row *rows = best->items;
  if (!rows || (!has_grown && total_of(&row) <= total_of(&rows[best->count - 1])))
    return;
  size_t index = best->count - 1;
  for (; index && total_of(&rows[index - 1]) < total_of(&row); index--)
    rows[index] = rows[index - 1];
  rows[index] = row;
}

void hot_chunks_collect(struct collector *collector) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    for (const struct frame *frame = thread->root->next; frame; frame = frame->next)
      add_fetches(frame);
  struct vector best = {0};
  struct references *cells;
  for (uint64_t at = 0, count;
       (cells = shadow_next(&chunks, &at, UINT64_MAX, &count, sizeof *cells)); at += count) {
    for (uint64_t index = 0; index < count; index++) {
      uint64_t *counts = cells[index].counts;
      struct hot_chunk_row row = {(at + index) * settings.chunk, counts[MARK_LOAD],
                                  counts[MARK_STORE], counts[MARK_CODE]};
      if (total_of(&row))
        rank(&best, row);
      if (counts[MARK_CODE])
        counts[MARK_CODE] = 0;
    }
  }
  for (size_t index = 0; index < best.count; index++)
    profile_add_hot_chunk(collector_profile(collector),
                          ((struct hot_chunk_row *)best.items)[index]);
  vector_release(&best);
}
