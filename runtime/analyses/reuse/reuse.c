/* The reuse distance of every access, in lines of the first data level, within its own thread.
 *
 * As in the caches, an access that lies in two lines touches both, and misses if either does. */
#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"
#include "runtime/reuse/histograms.h"
#include "runtime/reuse/stack.h"

extern struct analysis reuse_analysis;

enum { FIRST_CAPACITY = 1 << 18 };

struct thread_reuse {
  struct lru_stack stack;
  struct histograms histograms;
};

static struct thread_reuse *reuse_of(const struct thread *thread) {
  return thread_state(thread, &reuse_analysis);
}

static struct latest_histogram *latest_of(const struct frame_site *site) {
  return site_state(site, &reuse_analysis);
}

static bool start_thread(struct thread *thread) {
  return stack_start(&reuse_of(thread)->stack, FIRST_CAPACITY);
}

static void end_thread(struct thread *thread) { stack_release(&reuse_of(thread)->stack); }

static inline bool touch_lines(struct lru_stack *stack, uint64_t first, uint64_t last,
                               uint32_t near, uint32_t *deepest) {
  *deepest = 0;
  for (uint32_t depth; stack_touch(stack, first, near, &depth); first++) {
    *deepest = max_u64(*deepest, depth);
    if (first >= last)
      return true;
  }
  return false;
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct thread_reuse *reuse = reuse_of(thread);
  const unsigned line_shift = __builtin_ctzll(settings.line_size);
  const uint32_t near = SMALLEST_SIZE >> line_shift;
  const bool counted = batch->counted;
  for (size_t index = 0; index < batch->access_count; index++) {
    const struct event *event = batch->accesses[index];
    uint32_t depth;
    if (!touch_lines(&reuse->stack, event->address >> line_shift,
                     (event->address + event->size - 1) >> line_shift, near, &depth))
      return false;
    if (!counted)
      continue;
    struct histogram *histogram = histogram_of(&reuse->histograms, latest_of(event->site), event);
    if (!histogram)
      return false;
    histogram->accesses++;
    if (depth <= near)
      continue;
    unsigned bin = depth == STACK_COLD ? BIN_COLD : bin_of_size((uint64_t)depth << line_shift);
    if (!histogram_add(&reuse->histograms, histogram, bin, 1))
      return false;
  }
  return true;
}

static void reset_thread(struct thread *thread) {
  for (struct frame_site *site = thread->sites; site; site = site->next)
    *latest_of(site) = (struct latest_histogram){0};
  histograms_release(&reuse_of(thread)->histograms);
}

static void collect(struct collector *collector) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    collect_histograms(collector, thread, &reuse_of(thread)->histograms, 0);
}

struct analysis reuse_analysis = {
    .wants = WANTS_ACCESSES,
    .inputs = NOTE_OBJECTS,
    .thread_size = sizeof(struct thread_reuse),
    .site_size = sizeof(struct latest_histogram),
    .start_thread = start_thread,
    .consume = consume,
    .end_thread = end_thread,
    .reset_thread = reset_thread,
    .collect = collect,
};
