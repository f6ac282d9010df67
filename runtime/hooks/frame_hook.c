/* The hook for a line of a function's frame: its return address, saved registers and spills.
 * Instrumented frames are larger than the real ones, so each thread has a stack of its own making
 * for them, at addresses where there is no memory. Only the caches see it. Hook-safe code. */
#include "runtime/analyses/cache/frame_misses.h"
#include "runtime/analyses/cache/newest.h"
#include "runtime/dispatch/windows.h"
#include "runtime/hooks/hooks.h"

static struct misses *charged_for(struct thread *thread, const struct record *probe) {
  struct frame *frame = own_frame(thread, probe->subject);
  return frame ? stack_misses_of(frame, access_is_store(probe->word))
               : &caches_of(thread)->uncounted;
}

void frame_hook(struct thread *thread, const struct record *probe) {
  bool is_store = access_is_store(probe->word), simulates = analysis_is_running(ANALYSIS_CACHE);
  enum request_kind kind = is_store ? REQUEST_WRITE : REQUEST_READ;
  if (thread->mode == MODE_OFF)
    return;
  if (analyses_want(WANTS_ACCESSES)) {
    if (simulates)
      queue_append(thread, (struct record){charged_for(thread, probe), RECORD_SIDE | kind, 0,
                                           probe->address});
    return;
  }
  uint64_t start = probe->address & -settings.line_size;
  struct bounds line = {start, start + settings.line_size};
  if (!simulates) {
    class_note_open(thread, start);
    window_open(window_of(thread, start), line, line);
    return;
  }
  struct caches *caches = caches_of(thread);
  uint64_t *newest = class_turn_slowly(thread, start);
  if (!data_shape(caches)->sets || newest_note(newest, data_shape(caches), start, is_store))
    caches_request(caches, side_request(charged_for(thread, probe), probe->address, kind));
  window_open(window_of(thread, start), *newest & NEWEST_KNOWN ? line : NO_ADDRESS,
              *newest & NEWEST_DIRTY ? line : NO_ADDRESS);
}
