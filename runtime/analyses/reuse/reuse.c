/* The reuse distance of every access, in lines of the first data level, within its own thread.
 *
 * As in the caches, an access that lies in two lines touches both, and misses if either does. */
#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"
#include "runtime/reuse/histograms.h"
#include "runtime/reuse/stack.h"
#include "support/compiler.h"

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

/* Most accesses are to one of the two newest lines. The stack need only hear in which order they
 * end up, before it hears of a third. */
struct newest_lines {
  uint64_t first, second; /* NO_LINE if unknown */
  uint64_t stacked_first;
};

ALWAYS_INLINE bool catch_up(struct lru_stack *stack, const struct newest_lines *lines) {
  uint32_t depth;
  return lines->first == lines->stacked_first || stack_touch(stack, lines->first, 2, &depth);
}

ALWAYS_INLINE bool touch_line(struct lru_stack *stack, struct newest_lines *lines, uint64_t line,
                              uint32_t near, uint32_t *deepest) {
  uint64_t other = lines->first ^ lines->second ^ line;
  if (line == lines->first || line == lines->second) {
    *deepest = max_u64(*deepest, line == lines->first ? 1 : 2);
    *lines = (struct newest_lines){line, other, lines->stacked_first};
    return true;
  }
  uint32_t depth;
  if (!catch_up(stack, lines) || !stack_touch(stack, line, near, &depth))
    return false;
  *deepest = max_u64(*deepest, depth);
  if (settings.shortcuts)
    *lines = (struct newest_lines){line, lines->first, line};
  return true;
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct thread_reuse *reuse = reuse_of(thread);
  const unsigned line_shift = __builtin_ctzll(settings.line_size);
  const uint32_t near = SMALLEST_SIZE >> line_shift;
  const bool counted = batch->counted;
  FOR_EACH_FILL (fill, batch)
    shadow_prefetch(&reuse->stack.hints, fill->line >> line_shift, sizeof(uint32_t));
  struct newest_lines lines = {NO_LINE, NO_LINE, NO_LINE};
  FOR_EACH_ACCESS (event, batch) {
    uint32_t depth = 0;
    uint64_t line = event->address >> line_shift,
             last = (event->address + event->size - 1) >> line_shift;
    do {
      if (!touch_line(&reuse->stack, &lines, line, near, &depth))
        return false;
    } while (unlikely(line++ < last));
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
  return catch_up(&reuse->stack, &lines);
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
