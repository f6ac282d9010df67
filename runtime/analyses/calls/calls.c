/* Elapsed cycles for each node. The rest of the tree follows from the blocks' counts.
 *
 * Each thread has a stopwatch that runs only while it counts. A node is charged from its outermost
 * entry to the matching exit, so recursion is not counted twice. */
#include "runtime/collect/collect.h"
#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"

extern struct analysis calls_analysis;

struct stopwatch {
  uint64_t elapsed;
  uint64_t read_at; /* the time-stamp counter when `elapsed` held; 0 while it stands still */
};

struct node_cycles {
  uint64_t open_entries;
  uint64_t entered, total; /* by the stopwatch */
};

static struct stopwatch *stopwatch_of(const struct thread *thread) {
  return thread_state(thread, &calls_analysis);
}

static struct node_cycles *cycles_of(const struct node *node) {
  return node_state(node, &calls_analysis);
}

/* A thread that moves to another core may see the counter step back. */
static uint64_t elapsed_at(const struct stopwatch *stopwatch, uint64_t cycles) {
  return stopwatch->elapsed +
         (stopwatch->read_at && cycles > stopwatch->read_at ? cycles - stopwatch->read_at : 0);
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct stopwatch *stopwatch = stopwatch_of(thread);
  if (!batch->counted)
    stopwatch->read_at = 0;
  for (const struct event *event = batch->events; event < batch->events + batch->count; event++) {
    if (event->kind != EVENT_ENTER && event->kind != EVENT_LEAVE)
      continue;
    if (batch->counted)
      *stopwatch = (struct stopwatch){elapsed_at(stopwatch, event->cycles), event->cycles};
    struct node_cycles *node = cycles_of(event->node);
    if (event->kind == EVENT_ENTER && node->open_entries++ == 0)
      node->entered = stopwatch->elapsed;
    if (event->kind == EVENT_LEAVE && --node->open_entries == 0)
      node->total += stopwatch->elapsed - node->entered;
  }
  return true;
}

static void stand_still(struct thread *thread) { stopwatch_of(thread)->read_at = 0; }

static void reset_thread(struct thread *thread) {
  struct stopwatch *stopwatch = stopwatch_of(thread);
  *stopwatch = (struct stopwatch){.read_at = stopwatch->read_at ? cpu_cycles() : 0};
  for (struct node *node = thread->nodes; node; node = node->next)
    *cycles_of(node) = (struct node_cycles){.open_entries = cycles_of(node)->open_entries};
}

static void collect(struct collector *collector) {
  uint64_t now = cpu_cycles();
  for (struct thread *thread = threads_first(); thread; thread = thread->next) {
    uint64_t elapsed = elapsed_at(stopwatch_of(thread), thread->mode == MODE_ON ? now : 0);
    frame_node(thread->root, MPROF_NONE); /* no event need have named it */
    for (const struct node *node = thread->nodes; node; node = node->next) {
      const struct node_cycles *cycles = cycles_of(node);
      uint64_t open = cycles->open_entries ? elapsed - cycles->entered : 0;
      uint64_t inclusive = node->parent ? cycles->total + open : elapsed;
      row_id row = inclusive ? collect_node(collector, node) : 0;
      if (row)
        profile_add_cycle(collector_profile(collector), (struct cycle_row){row, inclusive});
    }
  }
}

static bool start(void) {
  if (settings.cycles)
    calls_analysis = (struct analysis){
        .wants = WANTS_TREE | WANTS_CALLS,
        .thread_size = sizeof(struct stopwatch),
        .node_size = sizeof(struct node_cycles),
        .consume = consume,
        .resume = stand_still,
        .end_thread = stand_still,
        .reset_thread = reset_thread,
        .collect = collect,
    };
  return true;
}

struct analysis calls_analysis = {.start = start};
