/* Tells the user of events: in control.log, and through the handlers of memprof_on_event. */
#ifndef RUNTIME_CONTROL_JOURNAL_H
#define RUNTIME_CONTROL_JOURNAL_H

#include "memprof/memprof.h"
#include "support/memory.h"

/* Events on their way to the handlers. Zero-initialise it. */
struct event_queue {
  struct vector events;
  size_t taken;
};

static inline bool event_queue_is_empty(const struct event_queue *queue) {
  return queue->taken == queue->events.count;
}
void event_queue_add(struct event_queue *queue, struct memprof_event event);
bool event_queue_take(struct event_queue *queue, struct memprof_event *event);

/* Callers of these three take turns. */

/* Logs the event, and queues it if there is a handler. */
void journal_record(struct memprof_event event, struct event_queue *queue);
void journal_flush(void);
/* In a forked child: the lines not yet written are the parent's. */
void journal_forget(void);

/* False if there is no room for another. */
bool journal_add_handler(memprof_handler *handler, void *data);
/* Runs the program's code, so it is not for a task. */
void journal_call_handlers(const struct memprof_event *event);

#endif
