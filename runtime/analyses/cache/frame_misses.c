#include "runtime/analyses/cache/frame_misses.h"

#include "runtime/model/task.h"

static void add_parts_task(struct thread *thread, void *argument) {
  struct frame *frame = argument;
  frame->part_misses = arena_allocate(&thread->arena, part_count(frame) * sizeof(struct misses *));
}

static void add_misses_task(struct thread *thread, void *place) {
  *(struct misses **)place = arena_allocate(&thread->arena, sizeof(struct misses));
}

/* `place` is NULL if there was no memory for it. */
static struct misses *misses_at(struct thread *thread, struct misses **place) {
  if (thread->mode != MODE_ON)
    return &caches_of(thread)->uncounted;
  if (place && !*place)
    thread_run(thread, add_misses_task, place);
  if (place && *place)
    return *place;
  note_loss("misses of instructions and of the stack were not counted, for lack of memory", 1);
  return &caches_of(thread)->uncounted;
}

struct misses *part_misses_of(struct frame *frame, uint32_t part) {
  if (!frame->part_misses && frame->thread->mode == MODE_ON)
    thread_run(frame->thread, add_parts_task, frame);
  return misses_at(frame->thread, frame->part_misses ? &frame->part_misses[part] : NULL);
}

struct misses *stack_misses_of(struct frame *frame, bool is_store) {
  return misses_at(frame->thread, &frame->stack_misses[is_store]);
}
