/* Shows every access to runtime/sharing, with each line as its own key. */
#include "runtime/events/analysis.h"
#include "runtime/sharing/shared_lines.h"

extern struct analysis sharing_analysis;

struct sharing_thread {
  struct shared_lines lines;
  struct site_objects site_objects;
};

static struct sharing_thread *sharing_of(const struct thread *thread) {
  return thread_state(thread, &sharing_analysis);
}

static bool note_access(struct thread *thread, const struct event *event) {
  struct sharing_thread *state = sharing_of(thread);
  struct shared_access access = {.site_object =
                                     site_object_of(&state->site_objects,
                                                    site_state(event->site, &sharing_analysis),
                                                    event, sizeof(struct site_object)),
                                 .weight = 1,
                                 .hold = thread->segments.hold};
  FOR_EACH_LINE_PIECE (piece, event->address, event->size) {
    access.key = piece.line;
    access.units = piece.units;
    if (!access.site_object || !shared_lines_note(&state->lines, thread, &access))
      return false;
  }
  return true;
}

static void renew(const struct event *allocation) {
  struct line_piece first =
      line_piece_of(allocation->address, allocation->address + allocation->extent);
  uint64_t end = allocation->address + allocation->extent;
  struct line_piece last =
      line_piece_of(max_u64((end - 1) & -settings.line_size, allocation->address), end);
  shared_lines_renew(first.line, first.line + 1, renewed_units(allocation, first.units));
  shared_lines_renew(first.line + 1, last.line, UINT64_MAX);
  shared_lines_renew(last.line, last.line + 1, renewed_units(allocation, last.units));
}

static bool consume(struct thread *thread, struct batch *batch) {
  const struct event *end = batch->events + (lines_may_be_shared() ? batch->count : 0);
  for (const struct event *event = batch->events; event < end; event++) {
    if (event_is_access(event) && batch->counted && !note_access(thread, event))
      return false;
    if (renews_lines(event))
      renew(event);
  }
  return true;
}

static void reset_thread(struct thread *thread) { shared_lines_reset(&sharing_of(thread)->lines); }

static const struct shared_lines *lines_of(const struct thread *thread) {
  return &sharing_of(thread)->lines;
}

static void collect(struct collector *collector) {
  collect_contention(collector, &(struct contention_source){lines_of, NULL});
}

struct analysis sharing_analysis = {
    .wants = WANTS_ACCESSES | WANTS_LIFETIMES | WANTS_SEGMENTS,
    .inputs = NOTE_OBJECTS,
    .measures = UINT64_C(1) << COST_TRANSFERS,
    .thread_size = sizeof(struct sharing_thread),
    .site_size = sizeof(struct site_object *),
    .consume = consume,
    .reset_thread = reset_thread,
    .collect = collect,
};
