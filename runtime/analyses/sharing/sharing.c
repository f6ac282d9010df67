#include "runtime/analyses/sharing/sharing.h"

#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"

#include <sys/single_threaded.h>

/* Beyond this many visits to a line in one thread, the rarest makes way. */
enum { MOST_VISITS = 8 };

static unsigned line_shift;

static bool start(void) {
  line_shift = (unsigned)__builtin_ctzll(settings.line_size);
  return true;
}

static struct visit *visit_of(struct sharing_thread *state, uint64_t line,
                              const struct site_object *site_object) {
  struct visit **next = shadow_cell(&state->lines, line, sizeof(struct visit *)), *rarest = NULL;
  if (!next)
    return NULL;
  int count = 0;
  for (; *next; next = &(*next)->next, count++) {
    if ((*next)->site_object == site_object)
      return *next;
    if (!rarest || (*next)->accesses < rarest->accesses)
      rarest = *next;
  }
  struct visit *visit = rarest;
  if (count < MOST_VISITS)
    visit = *next = arena_allocate(&state->visits, sizeof *visit);
  if (visit)
    *visit = (struct visit){.next = visit->next, .site_object = site_object};
  return visit;
}

static bool note_access(struct sharing_thread *state, const struct event *access) {
  const struct site_object *site_object =
      site_object_of(&state->site_objects, site_state(access->site, &sharing_analysis), access,
                     sizeof *site_object);
  uint64_t line_size = UINT64_C(1) << line_shift;
  for (uint64_t at = access->address, end = at + access->size, piece; at < end; at += piece) {
    uint64_t offset = at & (line_size - 1);
    piece = min_u64(end - at, line_size - offset);
    struct visit *visit = site_object ? visit_of(state, at >> line_shift, site_object) : NULL;
    if (!visit)
      return false;
    uint64_t units = unit_mask(offset, piece, unit_shift_for(line_shift));
    visit->has_repeated |= (visit->units & units) != 0;
    visit->units |= units;
    visit->accesses++;
  }
  return true;
}

static bool consume(struct thread *thread, struct batch *batch) {
  /* libc knows of a second thread from its creation on, and we only once it has run. */
  if (__libc_single_threaded && !threads_are_many)
    return true;
  struct sharing_thread *state = thread_state(thread, &sharing_analysis);
  bool has_memory = true;
  const struct event *end = batch->events + batch->count;
  for (const struct event *event = batch->events; has_memory && event < end; event++) {
    if (event_is_access(event))
      has_memory = !batch->counted || note_access(state, event);
    else if (event->kind == EVENT_STACK_ALLOCATE || event->kind == EVENT_ALLOCATE)
      has_memory =
          ranges_set(&state->origins, event->address, event->extent,
                     event->kind == EVENT_STACK_ALLOCATE ? ORIGIN_OWN_STACK : ORIGIN_OWN_HEAP);
  }
  return has_memory;
}

static void reset_thread(struct thread *thread) {
  struct sharing_thread *state = thread_state(thread, &sharing_analysis);
  shadow_release(&state->lines);
  arena_release(&state->visits);
}

static void collect(struct collector *collector) { collect_contention(collector, line_shift); }

struct analysis sharing_analysis = {
    .wants = WANTS_ACCESSES | WANTS_LIFETIMES,
    .inputs = NOTE_OBJECTS,
    .thread_size = sizeof(struct sharing_thread),
    .site_size = sizeof(struct site_object *),
    .start = start,
    .consume = consume,
    .reset_thread = reset_thread,
    .collect = collect,
};
