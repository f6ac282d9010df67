#include "runtime/dispatch/sampling.h"

#include "runtime/analyses/cache/cache.h"
#include "runtime/analyses/explain/explain.h"
#include "runtime/dispatch/visits.h"
#include "runtime/dispatch/windows.h"
#include "runtime/model/task.h"

/* Requests of a burst are run this many at a time. */
enum { BURST_PIECE = 256 };

/* Passes the counts of one request on to whom they belong, and notes its misses in its event. */
static void settle(const struct misses *outcome, struct misses *charged, struct event *event) {
  for (enum depth depth = 0; depth < DEPTH_COUNT; depth++) {
    charged->misses[depth] += outcome->misses[depth];
    charged->write_backs[depth] += outcome->write_backs[depth];
    if (outcome->misses[depth])
      event_note_miss(event, miss_level_of(level_at(depth)));
  }
}

static void tell_of_eviction(struct cache_level *level, const struct misses *charged,
                             uint64_t address, uint64_t evicted) {
  struct frame_site *site = charged->site;
  if (site)
    explain_note_eviction(site, level_at(level->depth), address, evicted);
}

static void listen_for_evictions(struct caches *caches, eviction_listener *listener) {
  for (enum depth depth = 0; depth < DEPTH_COUNT; depth++)
    caches->levels[depth].evicted = listener;
}

/* Runs the next few requests, each charged on its own, and makes an event of each. */
static void run_burst(struct caches *caches, struct request *end,
                      struct event events[BURST_PIECE]) {
  struct misses outcomes[BURST_PIECE], *charged[BURST_PIECE];
  struct request *requests = caches->taken_request;
  size_t count = (size_t)(end - requests);
  for (size_t index = 0; index < count; index++) {
    charged[index] = requests[index].charged;
    outcomes[index] = (struct misses){.site = charged[index]->site};
    requests[index].charged = &outcomes[index];
  }
  listen_for_evictions(caches, tell_of_eviction);
  caches_take_until(caches, end, threads_are_many);
  listen_for_evictions(caches, NULL);
  for (size_t index = 0; index < count; index++) {
    struct request *request = &requests[index];
    request->charged = charged[index];
    /* A run that was queued before the burst began has no one outcome. */
    events[index] =
        (struct event){.size = (uint16_t)request_size(request),
                       .site = request_count(request) == 1 ? charged[index]->site : NULL,
                       .address = request->address};
    settle(&outcomes[index], charged[index], &events[index]);
  }
}

/* Returns how many visits, from the first that is not taken, have had their requests run. */
static size_t settle_visits(struct thread *thread, const struct visit *end, uint32_t position) {
  struct caches *caches = caches_of(thread);
  struct visit *visit = thread->visits->taken;
  for (; visit != end && visit->position + visit->is_requested <= position; visit++) {
    if (!visit->is_requested)
      continue;
    settle(&visit->outcome,
           thread->mode == MODE_ON ? &visit->event.site->misses : &caches->uncounted,
           &visit->event);
  }
  return (size_t)(visit - thread->visits->taken);
}

void sampling_flush(struct thread *thread) {
  DEBUG_CHECK(is_in_task() && thread_is_locked(thread));
  struct visit_queue *queue = thread->visits;
  struct caches *caches = caches_of(thread);
  bool is_own = thread == thread_current();
  const struct visit *visits_end =
      is_own ? queue->next : atomic_load_explicit(&queue->published, memory_order_acquire);
  struct request *end = caches_queued_end(caches);
  struct event events[BURST_PIECE];
  do {
    struct request *first = caches->taken_request;
    bool is_burst = caches->keeps_order && explain_is_bursting(thread);
    if (is_burst)
      run_burst(caches, end - first > BURST_PIECE ? first + BURST_PIECE : end, events);
    else
      caches_take_until(caches, end, threads_are_many);
    struct visit_batch batch = {
        .requests = first,
        .request_count = (size_t)(caches->taken_request - first),
        .burst = is_burst ? events : NULL,
        .visits = queue->taken,
        .visit_count =
            settle_visits(thread, visits_end, (uint32_t)(caches->taken_request - caches->requests)),
        .first_position = (uint32_t)(first - caches->requests),
        .counted = thread->mode == MODE_ON};
    if (analysis_is_running(ANALYSIS_EXPLAIN) && !explain_take(thread, &batch))
      analysis_stop(ANALYSIS_EXPLAIN);
    for (; batch.visit_count--; queue->taken++)
      if (is_own && queue->taken->is_requested &&
          sample_has(thread->watch.period, queue->taken->event.address >> caches->watched_shift))
        window_note_heat(thread, queue->taken->event.address, queue->taken->is_hot);
  } while (caches->taken_request != end);
  if (!is_own)
    return;
  caches_empty_queue(caches);
  queue->next = queue->taken = queue->visits;
  queue->unrequested = 0;
  visits_publish(queue);
  explain_thin_out(thread);
  caches->watched_period = thread->watch.period;
  caches->keeps_order = explain_is_bursting(thread);
}

static void drain_task(struct thread *thread, void *unused) {
  (void)unused;
  sampling_flush(thread);
}

HOOK_SAFE static void drain_with_visits(struct caches *caches) {
  (void)caches;
  thread_run(thread_current(), drain_task, NULL);
}

void sampling_start_thread(struct thread *thread) {
  if (!analysis_is_running(ANALYSIS_EXPLAIN) || !analysis_is_running(ANALYSIS_CACHE) ||
      analyses_want(WANTS_ACCESSES)) {
    thread->visits = NULL;
    return;
  }
  struct visit_queue *queue = thread->visits ? thread->visits : pages_allocate(sizeof *queue);
  if (!queue) {
    analysis_stop(ANALYSIS_EXPLAIN);
    return;
  }
  queue->next = queue->taken = queue->visits;
  queue->next_handover = 0;
  visits_publish(queue);
  thread->visits = queue;
  struct caches *caches = caches_of(thread);
  caches->drain = drain_with_visits;
  caches->watcher = visits_add_streamed;
  caches->watched_shift = (uint32_t)__builtin_ctzll(settings.line_size);
  sampling_flush(thread);
}

void sampling_tick(struct thread *thread) {
  explain_end_stretch(thread, thread->shared.clock);
  sampling_flush(thread);
  explain_begin_stretch(thread, thread->shared.clock);
  if (thread->watch.every_access) {
    stack_log_replay(thread);
    windows_switch(thread, thread->mode);
  }
}
