#include "runtime/sharing/sharing.h"

#include "runtime/core/analysis.h"
#include "runtime/core/thread.h"

#include <sys/single_threaded.h>

/* Beyond this many touches of a line in one thread, the rarest makes way. */
enum { MOST_VISITS = 8, USUAL_LINE = 64 };

static unsigned line_shift;

static bool start(void) {
  uint32_t line = USUAL_LINE;
  for (enum level level = LEVEL_LL; level >= LEVEL_D1; level--)
    line = settings.caches[level].size ? settings.caches[level].line : line;
  line_shift = (unsigned)__builtin_ctz(line);
  return true;
}

static struct visit *visit_of(struct sharing_thread *state, uint64_t line,
                              const struct touch *touch) {
  struct visit **link = shadow_cell(&state->lines, line, sizeof(struct visit *)), *rarest = NULL;
  if (!link)
    return NULL;
  int count = 0;
  for (; *link; link = &(*link)->next, count++) {
    if ((*link)->touch == touch)
      return *link;
    if (!rarest || (*link)->accesses < rarest->accesses)
      rarest = *link;
  }
  struct visit *visit = rarest;
  if (count < MOST_VISITS)
    visit = *link = arena_allocate(&state->visits, sizeof *visit);
  if (visit)
    *visit = (struct visit){.next = visit->next, .touch = touch};
  return visit;
}

static bool note_access(struct sharing_thread *state, const struct event *access) {
  const struct touch *touch =
      touch_of(&state->touches, use_state(access->use, &sharing_analysis), access, sizeof *touch);
  uint64_t line_size = UINT64_C(1) << line_shift;
  for (uint64_t at = access->address, end = at + access->size, piece; at < end; at += piece) {
    uint64_t offset = at & (line_size - 1);
    piece = min_u64(end - at, line_size - offset);
    struct visit *visit = touch ? visit_of(state, at >> line_shift, touch) : NULL;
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
    .thread_size = sizeof(struct sharing_thread),
    .use_size = sizeof(struct touch *),
    .start = start,
    .consume = consume,
    .reset_thread = reset_thread,
    .collect = collect,
};
