#include "runtime/dispatch/accesses.h"

#include "runtime/dispatch/records.h"
#include "runtime/dispatch/visits.h"
#include "runtime/dispatch/windows.h"
#include "runtime/model/frames.h"
#include "runtime/sharing/shared_lines.h"

void dispatch_access(struct thread *thread, struct frame *frame, uint32_t site_index,
                     struct access access) {
  const struct mprof_site *row = &frame->function->sites[site_index];
  bool is_cut = is_cut_into_pieces(row, access.size);
  if (access.address + access.size + MPROF_WINDOW_SIZE <
      access.address) /* it wraps, and so is about to fault */
    return;
  if (thread->mode == MODE_ON && (is_cut || row->flags & MPROF_SITE_DYNAMIC)) {
    struct frame_site *site = frame_site_of(frame, site_index);
    bool is_dynamic = row->flags & MPROF_SITE_DYNAMIC;
    uint64_t pieces = is_cut ? range_pieces(access.address, access.size) : 1;
    if (site) {
      site->accesses += pieces - !is_dynamic;
      site->bytes += is_dynamic ? access.size : 0;
    }
  }
  if (analyses_want(WANTS_ACCESSES))
    queue_append(thread, (struct record){frame_blocks(frame),
                                         RECORD_SITE | access.size << MPROF_SITE_BITS | site_index,
                                         access.clock, access.address});
  else
    windows_access(thread, frame, site_index, access.address, access.size);
}

void thread_access_range(struct thread *thread, struct frame *frame, uint32_t site_index,
                         uint64_t address, uint64_t size) {
  if (dispatch_short_range(thread, frame_blocks(frame), site_index, address, size))
    return;
  /* A length that no mapping has is a fault about to happen. */
  if (size && size <= LARGEST_RECORDED_SIZE && thread->mode != MODE_OFF)
    dispatch_access(thread, frame, site_index,
                    (struct access){address, size, thread->shared.clock});
}

void thread_lifetime(struct thread *thread, struct frame_site *site, enum event_kind kind,
                     uint64_t address, uint64_t extent) {
  if (!site || !analyses_want(WANTS_LIFETIMES))
    return;
  if (thread->visits)
    visits_add_lifetime(
        thread, (struct event){.kind = kind, .site = site, .address = address, .extent = extent});
  else
    queue_append(thread, (struct record){site, RECORD_LIFETIME | (uint64_t)kind, extent, address});
  /* Another thread may be given the same addresses at once. A sample can do with getting that wrong
   * now and then, but not with a large block that other threads cannot name. */
  enum { LARGE_BLOCK = 16 << 10 };
  if (threads_are_many && (thread->visits ? extent >= LARGE_BLOCK : kind == EVENT_FREE))
    queue_overflow(thread);
  else if (thread->visits && kind != EVENT_STACK_ALLOCATE && lines_may_be_shared())
    visits_expect_handover(thread);
}
