/* The hook for what moves a line without using it: a software prefetch, a flush, or the end of a
 * non-temporal store. Only the caches see it. Hook-safe code. */
#include "runtime/analyses/cache/frame_misses.h"
#include "runtime/analyses/cache/newest.h"
#include "runtime/dispatch/windows.h"
#include "runtime/hooks/hooks.h"

/* A processor drops a prefetch of memory that is not mapped, which these addresses never are. */
static bool is_wild(uint64_t address) {
  enum { FIRST_PAGE = 4096, ADDRESS_BITS = 47 };
  return address < FIRST_PAGE || address >> ADDRESS_BITS;
}

static void request_line(struct thread *thread, struct misses *charged, uint64_t start,
                         enum request_kind kind) {
  uint64_t *newest = class_turn_slowly(thread, start);
  if (kind == REQUEST_READ && newest_absorbs(*newest, start, false))
    return;
  caches_request(caches_of(thread), side_request(charged, start, kind));
  *newest = start;
  window_close(window_of(thread, start));
}

void hint_hook(struct thread *thread, const struct record *probe) {
  struct frame *frame = own_frame(thread, probe->subject);
  if (!frame || thread->mode == MODE_OFF || !analysis_is_running(ANALYSIS_CACHE) ||
      is_wild(probe->address))
    return;
  enum mprof_hint_kind hint = frame->function->hints[probe->word].kind;
  /* Non-temporal stores gather in a buffer, which goes to memory once its line is complete. */
  if (hint == MPROF_HINT_STREAMED && (probe->address + 1) & (settings.line_size - 1))
    return;
  struct misses *charged = part_misses_of(frame, hint_part(frame, (uint32_t)probe->word));
  uint64_t start = probe->address & -settings.line_size;
  enum request_kind kind = hint == MPROF_HINT_PREFETCH ? REQUEST_READ : REQUEST_EVICT;
  if (analyses_want(WANTS_ACCESSES))
    queue_append(thread, (struct record){charged, RECORD_SIDE | kind, 0, start});
  else
    request_line(thread, charged, start, kind);
}
