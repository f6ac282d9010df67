#include "runtime/control/journal.h"

#include "runtime/events/analysis.h"
#include "runtime/output/output.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

enum { MOST_HANDLERS = 16, LONGEST_LOG_LINE = 128 };

static struct {
  memprof_handler *_Atomic call; /* set last */
  void *data;
} handlers[MOST_HANDLERS];
static atomic_size_t handler_count;

static char unwritten[16 << 10];
static size_t unwritten_size;

void event_queue_add(struct event_queue *queue, struct memprof_event event) {
  struct memprof_event *room = vector_extend(&queue->events, sizeof event, 1);
  if (room)
    *room = event;
  else
    note_loss("Memory ran out, so some events did not reach their handlers.", 1);
}

bool event_queue_take(struct event_queue *queue, struct memprof_event *event) {
  if (event_queue_is_empty(queue)) {
    queue->taken = queue->events.count = 0;
    return false;
  }
  *event = ((struct memprof_event *)queue->events.items)[queue->taken++];
  return true;
}

void journal_record(struct memprof_event event, struct event_queue *queue) {
  static const char *const names[] = {"Start",       "Stop",         "Warmup-Start", "ThreadID",
                                      "Stats-Emit",  "Stats-Reset",  "Warmup-Stop",  "Prolog-Start",
                                      "Prolog-Stop", "Epilog-Start", "Epilog-Stop"};
  if (sizeof unwritten - unwritten_size < LONGEST_LOG_LINE)
    journal_flush();
  unwritten_size += (size_t)snprintf(unwritten + unwritten_size, LONGEST_LOG_LINE,
                                     "tid: %u ip: 0x%" PRIxPTR " %" PRIu64 " %s\n", event.thread,
                                     event.address, event.instructions, names[event.kind]);
  if (handler_count)
    event_queue_add(queue, event);
}

void journal_flush(void) {
  if (!output_append("control.log", unwritten, unwritten_size))
    note_loss("Some events could not be written to control.log.", 1);
  unwritten_size = 0;
}

void journal_forget(void) { unwritten_size = 0; }

bool journal_add_handler(memprof_handler *handler, void *data) {
  size_t index = handler_count++;
  if (index >= MOST_HANDLERS)
    return false;
  handlers[index].data = data;
  handlers[index].call = handler;
  return true;
}

void journal_call_handlers(const struct memprof_event *event) {
  for (size_t i = 0; i < MOST_HANDLERS; i++) {
    memprof_handler *call = handlers[i].call;
    if (call)
      call(event, handlers[i].data);
  }
}
