#include "runtime/analyses/cache/fetch_counts.h"

#include "runtime/model/task.h"

/* For each frame, by number, NULL or an array with a pointer for each block. */
static struct vector *by_frame(const struct thread *thread) {
  return &((struct cache_thread *)thread_state(thread, &cache_analysis))->fetch_misses;
}

struct misses *known_fetch_misses(const struct frame *frame, uint32_t block) {
  const struct vector *frames = by_frame(frame->thread);
  struct misses **blocks =
      frame->number < frames->count ? ((struct misses ***)frames->items)[frame->number] : NULL;
  return blocks ? blocks[block] : NULL;
}

struct block_in_frame {
  const struct frame *frame;
  uint32_t block;
};

static void add_task(struct thread *thread, void *argument) {
  const struct block_in_frame *wanted = argument;
  const struct frame *frame = wanted->frame;
  struct vector *frames = by_frame(thread);
  if (frame->number >= frames->count &&
      !vector_extend(frames, sizeof(struct misses **), frame->number + 1 - frames->count))
    return;
  struct misses ***blocks = (struct misses ***)frames->items + frame->number;
  if (!*blocks)
    *blocks = arena_allocate(&thread->arena, part_count(frame) * sizeof(struct misses *));
  if (*blocks)
    (*blocks)[wanted->block] = arena_allocate(&thread->arena, sizeof(struct misses));
}

struct misses *fetch_misses_of(const struct frame *frame, uint32_t block) {
  struct misses *misses = known_fetch_misses(frame, block);
  if (misses)
    return misses;
  thread_run(frame->thread, add_task, &(struct block_in_frame){frame, block});
  misses = known_fetch_misses(frame, block);
  if (!misses)
    note_loss("instruction misses were not counted, for lack of memory", 1);
  return misses;
}
