#include "runtime/analyses/cache/fetch_counts.h"

#include "runtime/model/task.h"

struct block_in_frame {
  struct frame *frame;
  uint32_t block;
};

static void add_task(struct thread *thread, void *argument) {
  const struct block_in_frame *wanted = argument;
  struct frame *frame = wanted->frame;
  if (!frame->part_misses)
    frame->part_misses =
        arena_allocate(&thread->arena, part_count(frame) * sizeof(struct misses *));
  if (frame->part_misses)
    frame->part_misses[wanted->block] = arena_allocate(&thread->arena, sizeof(struct misses));
}

struct misses *make_fetch_misses(struct frame *frame, uint32_t block) {
  thread_run(frame->thread, add_task, &(struct block_in_frame){frame, block});
  struct misses *misses = known_fetch_misses(frame, block);
  if (!misses)
    note_loss("instruction misses were not counted, for lack of memory", 1);
  return misses;
}
