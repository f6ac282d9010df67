/* The order in which each thread's sites ran, as a line for each run of their numbers. */
#include "runtime/events/analysis.h"
#include "runtime/listing/listing.h"
#include "runtime/model/thread.h"
#include "support/runs.h"

extern struct analysis order_analysis;

#define STEM "order"

struct order {
  struct stretch stretch;
  struct open_runs open;
  struct listing listing;
};

static struct order *order_of(const struct thread *thread) {
  return thread_state(thread, &order_analysis);
}

static void print_run(void *lines, const struct run *run) {
  text_format(lines, "%lx%s", run->first, run->depth ? ":" : "");
  run_print_shape(run, lines);
  text_add(lines, "\n");
}

static struct run_sink sink_of(struct order *order) {
  return (struct run_sink){print_run, &order->listing.lines};
}

static bool start_thread(struct thread *thread) {
  struct order *order = order_of(thread);
  listing_open(&order->listing, STEM, thread->number);
  *order = (struct order){.listing = order->listing};
  return true;
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct order *order = order_of(thread);
  for (size_t index = 0; batch->counted && index < batch->access_count; index++) {
    const struct event *event = batch->accesses[index];
    uint32_t site = listing_site(event->site, site_state(event->site, &order_analysis));
    if (!site)
      return false;
    if (!stretch_extend(&order->stretch, site))
      runs_break(&order->stretch, &order->open, site, sink_of(order));
  }
  return listing_spill(&order->listing);
}

static void flush(struct thread *thread) {
  struct order *order = order_of(thread);
  runs_finish(&order->stretch, &order->open, sink_of(order));
  listing_flush(&order->listing);
}

/* The parent writes what came before the fork. */
static void forked(void) { start_thread(threads_first()); }

static void collect(struct collector *collector) {
  (void)collector;
  for (struct thread *thread = threads_first(); thread; thread = thread->next)
    flush(thread);
  listing_write_sites(STEM);
}

struct analysis order_analysis = {
    .wants = WANTS_ACCESSES,
    .thread_size = sizeof(struct order),
    .site_size = sizeof(uint32_t),
    .start_thread = start_thread,
    .consume = consume,
    .end_thread = flush,
    .forked = forked,
    .collect = collect,
};
