/* The hooks for accesses, with an inline test and without. Hook-safe code. */
#include "runtime/dispatch/accesses.h"
#include "runtime/dispatch/visits.h"
#include "runtime/dispatch/windows.h"
#include "runtime/hooks/hooks.h"
#include "runtime/model/frames.h"

void access_hook(struct thread *thread, const struct record *probe) {
  /* A signal handler may have switched the thread off, just as a probe called a quick hook. */
  if (thread->mode == MODE_OFF)
    windows_open_all(thread);
  struct frame *frame = thread->mode == MODE_OFF ? NULL : own_frame(thread, probe->subject);
  if (!frame)
    return;
  uint32_t site_index = access_site(probe->word), size = access_size(probe->word);
  /* The block of a short copy has counted one access for it. */
  if (frame->function->sites[site_index].flags & MPROF_SITE_RANGE && thread->mode == MODE_ON) {
    struct frame_site *site = frame_site_of(frame, site_index);
    if (site)
      site->accesses += range_pieces(probe->address, size) - 1;
  }
  windows_access(thread, frame, site_index, probe->address, size);
}

void record_hook(struct thread *thread, const struct record *probe) {
  if (own_frame(thread, probe->subject))
    queue_append(thread, *probe);
}

static uint64_t base_of(const struct mprof_site *site) {
  if (site->flags & (MPROF_SITE_FS | MPROF_SITE_GS))
    return segment_base(site->flags & MPROF_SITE_FS ? SEGMENT_FS : SEGMENT_GS);
  return 0;
}

void site_hook(struct thread *thread, const struct record *probe) {
  struct frame *frame = own_frame(thread, probe->subject);
  uint32_t site = site_word_index(probe->word);
  uint64_t size = site_word_size(probe->word);
  if (!frame || !size || size > LARGEST_RECORDED_SIZE)
    return;
  const struct mprof_site *row = &frame->function->sites[site];
  uint64_t base = base_of(row), clock = probe->clock - site_ticks_ahead(frame->function, site);
  if (row->flags & MPROF_SITE_LANES) {
    const uint64_t *lanes = (const uint64_t *)probe->address;
    for (uint64_t lane = 0; lane < size; lane++)
      if (lanes[lane])
        dispatch_access(thread, frame, site, (struct access){base + lanes[lane], row->size, clock});
  } else {
    dispatch_access(thread, frame, site, (struct access){base + probe->address, size, clock});
  }
}

void stack_hook(struct thread *thread, const struct record *probe) {
  struct frame *frame = own_frame(thread, probe->subject);
  uint64_t size = site_word_size(probe->word);
  if (!frame || !size || size > LARGEST_RECORDED_SIZE)
    return;
  struct frame_site *site = frame_site_of(frame, site_word_index(probe->word));
  if (!site || !thread->visits || !visits_log_variable(thread, site, probe))
    thread_lifetime(thread, site, EVENT_STACK_ALLOCATE, probe->address, size);
}
