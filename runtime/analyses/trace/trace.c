/* Every counted access of each thread, in order. */
#include "runtime/analyses/trace/lines.h"
#include "runtime/collect/collect.h"
#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"

extern struct analysis trace_analysis;

#define STEM "trace"

enum { LINES_PER_PART = 30 * 1000 * 1000 };

/* Several threads may use one tree in turn, and each has a file of its own. */
struct mention {
  uint32_t thread;
  const struct node *node;
};

struct thread_trace {
  struct trace trace;
  uint32_t files; /* how many threads' this state has begun */
  struct vector mentions;
};

static struct thread_trace *state_of(const struct thread *thread) {
  return thread_state(thread, &trace_analysis);
}

static bool start(void) {
  if (settings.trace_nodes) {
    trace_analysis.wants |= WANTS_TREE;
    trace_analysis.node_size = sizeof(uint32_t);
  }
  return true;
}

static bool start_thread(struct thread *thread) {
  struct thread_trace *state = state_of(thread);
  listing_open(&state->trace.listing, STEM, thread->number);
  state->trace.lines_per_part = LINES_PER_PART;
  state->trace.lines_in_part = 0;
  state->files++;
  return true;
}

static bool mention_node(struct thread_trace *state, const struct node *node) {
  uint32_t *latest_file = node_state(node, &trace_analysis);
  if (*latest_file == state->files)
    return true;
  struct mention *mention = vector_extend(&state->mentions, sizeof *mention, 1);
  if (!mention)
    return false;
  *mention = (struct mention){state->trace.listing.thread, node};
  *latest_file = state->files;
  return true;
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct thread_trace *state = state_of(thread);
  for (size_t index = 0; batch->counted && index < batch->access_count; index++) {
    const struct event *event = batch->accesses[index];
    uint32_t site = listing_site(event->site, site_state(event->site, &trace_analysis));
    const struct node *node = settings.trace_nodes ? event->site->node : NULL;
    if (!site || (node && !mention_node(state, node)))
      return false;
    trace_add_line(&state->trace, (struct trace_line){.node = node ? node->number : 0,
                                                      .is_store = event->kind == EVENT_STORE,
                                                      .size = event->size,
                                                      .site = site,
                                                      .address = event->address});
  }
  return listing_spill(&state->trace.listing);
}

static void flush(struct thread *thread) { listing_flush(&state_of(thread)->trace.listing); }

/* The parent writes what came before the fork. */
static void forked(void) {
  vector_release(&state_of(threads_first())->mentions);
  start_thread(threads_first());
}

static void collect(struct collector *collector) {
  for (struct thread *thread = threads_first(); thread; thread = thread->next) {
    flush(thread);
    const struct mention *mentions = state_of(thread)->mentions.items;
    for (size_t index = 0; index < state_of(thread)->mentions.count; index++) {
      struct mention mention = mentions[index];
      profile_add_trace_node(collector_profile(collector),
                             (struct trace_node_row){mention.thread, mention.node->number,
                                                     collect_node(collector, mention.node)});
    }
  }
  listing_write_sites(STEM);
}

struct analysis trace_analysis = {
    .wants = WANTS_ACCESSES,
    .thread_size = sizeof(struct thread_trace),
    .site_size = sizeof(uint32_t),
    .start = start,
    .start_thread = start_thread,
    .consume = consume,
    .end_thread = flush,
    .forked = forked,
    .collect = collect,
};
