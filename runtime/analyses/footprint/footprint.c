/* Counts each thread's chunks by the ways in which it touched them, and those of all together. */
#include "runtime/analyses/footprint/footprint.h"

#include "runtime/analyses/footprint/hot_chunks.h"
#include "runtime/model/task.h"

#include <string.h>

/* Of the threads whose state has passed to another. */
static struct shadow ended_groups;
static struct vector ended_rows;

static bool start(void) {
  footprint_analysis.wants = settings.top_chunks ? WANTS_ACCESSES : 0;
  return true;
}

struct group_request {
  struct marks *marks;
  uint64_t index;
  struct chunk_group *group;
};

static void make_group_task(struct thread *thread, void *argument) {
  (void)thread;
  struct group_request *request = argument;
  if (shadow_make(&request->marks->plain_lines, request->index, sizeof(struct plain_lines)))
    request->group = shadow_make(&request->marks->groups, request->index, sizeof *request->group);
  if (!request->group)
    analysis_stop(ANALYSIS_FOOTPRINT);
}

HOOK_SAFE static struct chunk_group *make_group(struct marks *marks, uint64_t index) {
  struct group_request request = {marks, index, NULL};
  thread_run(thread_current(), make_group_task, &request);
  return request.group;
}

static bool start_thread(struct thread *thread) {
  struct marks *marks = marks_of(thread);
  *marks = (struct marks){.chunk_shift = (uint32_t)__builtin_ctzll(settings.chunk),
                          .make_group = make_group};
  return true;
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct marks *marks = marks_of(thread);
  if (!batch->counted)
    return true;
  FOR_EACH_FILL (fill, batch)
    shadow_prefetch(&marks->hints, (fill->line >> marks->chunk_shift) / CHUNKS_IN_GROUP,
                    sizeof(struct chunk_group));
  FOR_EACH_ACCESS (event, batch) {
    enum mark mark = event->kind == EVENT_STORE ? MARK_STORE : MARK_LOAD;
    if (!marks_add(marks, mark, event->address, event->size) ||
        (settings.top_chunks && !hot_chunks_add(mark, event->address, event->size)))
      return false;
  }
  return true;
}

static enum taking consume_streams(struct thread *thread, const struct stream_batch *batch) {
  if (settings.top_chunks)
    return TAKING_DECLINED;
  for (size_t site = 0; batch->counted && site < batch->count; site++) {
    const struct event *first = &batch->firsts[site];
    marks_add_stream(marks_of(thread), first->kind == EVENT_STORE ? MARK_STORE : MARK_LOAD,
                     batch->streams[site], first->size, batch->trips);
  }
  return TAKING_DONE;
}

static void count_group(struct footprint_row *row, const struct chunk_group *group) {
  /* In the order of the classes' bits, from 1. */
  uint64_t *classes[] = {&row->load,      &row->store,      &row->load_store,     &row->code,
                         &row->load_code, &row->store_code, &row->load_store_code};
  for (unsigned class = 1; class <= COUNT_OF(classes); class ++) {
    uint64_t members = UINT64_MAX;
    for (enum mark mark = 0; mark < MARK_COUNT; mark++)
      members &= class >> mark & 1 ? group->bits[mark] : ~group->bits[mark];
    if (members)
      *classes[class - 1] += (uint64_t)__builtin_popcountll(members);
  }
}

static void merge_group(struct shadow *all, uint64_t index, const struct chunk_group *group) {
  struct chunk_group *merged = shadow_cell(all, index, sizeof *merged);
  if (!merged)
    analysis_stop(ANALYSIS_FOOTPRINT);
  for (enum mark mark = 0; merged && mark < MARK_COUNT; mark++)
    merged->bits[mark] |= group->bits[mark];
}

/* Counts a set of chunks, and adds it to `all` unless that is NULL. */
static struct footprint_row count(const struct shadow *groups, int64_t thread, struct shadow *all) {
  struct footprint_row row = {.thread = thread, .chunk_size = settings.chunk};
  const struct chunk_group *found;
  for (uint64_t at = 0, run; (found = shadow_next(groups, &at, UINT64_MAX, &run, sizeof *found));
       at += run) {
    for (const struct chunk_group *group = found; group != found + run; group++) {
      if (!(group->bits[MARK_LOAD] | group->bits[MARK_STORE] | group->bits[MARK_CODE]))
        continue;
      count_group(&row, group);
      if (all)
        merge_group(all, at + (uint64_t)(group - found), group);
    }
  }
  return row;
}

static void end_thread(struct thread *thread) {
  struct footprint_row row = count(&marks_of(thread)->groups, thread->number, &ended_groups);
  struct footprint_row *kept = vector_extend(&ended_rows, sizeof row, 1);
  if (kept)
    *kept = row;
  else
    analysis_stop(ANALYSIS_FOOTPRINT);
  shadow_release(&marks_of(thread)->groups);
  shadow_release(&marks_of(thread)->plain_lines);
}

/* The thread may be running hook-safe code, so its groups must stay where they are. */
static void reset_thread(struct thread *thread) {
  struct marks *marks = marks_of(thread);
  shadow_clear(&marks->groups, 0, UINT64_MAX, sizeof(struct chunk_group));
  shadow_clear(&marks->plain_lines, 0, UINT64_MAX, sizeof(struct plain_lines));
  memset(marks->recent, 0, sizeof marks->recent);
}

static void reset(void) {
  shadow_release(&ended_groups);
  vector_release(&ended_rows);
  hot_chunks_reset();
}

static void collect(struct collector *collector) {
  struct profile *profile = collector_profile(collector);
  struct shadow all = {0};
  count(&ended_groups, ALL_THREADS, &all);
  for (size_t index = 0; index < ended_rows.count; index++)
    profile_add_footprint(profile, ((struct footprint_row *)ended_rows.items)[index]);
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    profile_add_footprint(profile, count(&marks_of(thread)->groups, thread->number, &all));
  profile_add_footprint(profile, count(&all, ALL_THREADS, NULL));
  shadow_release(&all);
  if (settings.top_chunks)
    hot_chunks_collect(collector);
}

struct analysis footprint_analysis = {
    .thread_size = sizeof(struct marks),
    .start = start,
    .start_thread = start_thread,
    .consume = consume,
    .consume_streams = consume_streams,
    .end_thread = end_thread,
    .reset_thread = reset_thread,
    .reset = reset,
    .collect = collect,
};
