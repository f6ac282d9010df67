/* The hooks for accesses that have no inline test: ranges, lanes and segments. Lean code. */
#include "runtime/core/frames.h"
#include "runtime/core/hooks.h"
#include "runtime/core/windows.h"

#include <asm/prctl.h>
#include <sys/syscall.h>

struct access {
  uint64_t address, size, clock;
};

static uint64_t segment_base(uint32_t site_flags) {
  uint64_t base = 0;
  long number = SYS_arch_prctl;
  if (site_flags & (MPROF_SITE_FS | MPROF_SITE_GS))
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(site_flags & MPROF_SITE_FS ? ARCH_GET_FS : ARCH_GET_GS), "S"(&base)
                     : "rcx", "r11", "memory");
  return base;
}

static void analyse(struct thread *thread, struct frame *frame, uint32_t site,
                    struct access access) {
  const struct mprof_site *row = &frame->function->sites[site];
  bool is_cut = is_cut_into_pieces(row, access.size);
  if (access.address + access.size < access.size) /* it wraps, and so is about to fault */
    return;
  if (thread->mode == MODE_ON && (is_cut || row->flags & MPROF_SITE_DYNAMIC)) {
    struct use *use = frame_use_quickly(frame, site);
    bool is_dynamic = row->flags & MPROF_SITE_DYNAMIC;
    uint64_t pieces = is_cut ? range_pieces(access.address, access.size) : 1;
    if (use) {
      use->accesses += pieces - !is_dynamic;
      use->bytes += is_dynamic ? access.size : 0;
    }
  }
  if (analyses.wants & WANTS_ACCESSES)
    queue_append(thread, (struct record){frame_blocks(frame),
                                         RECORD_SITE | access.size << MPROF_SITE_BITS | site,
                                         access.clock, access.address});
  else
    windows_access(thread, frame, site, access.address, access.size);
}

void thread_access_range(struct thread *thread, struct frame *frame, uint32_t site,
                         uint64_t address, uint64_t size) {
  /* A length that no mapping has is a fault about to happen. */
  if (size && size <= LARGEST_RECORDED_SIZE && thread->mode != MODE_OFF)
    analyse(thread, frame, site, (struct access){address, size, thread->shared.clock});
}

void site_hook(struct thread *thread, const struct record *probe) {
  struct frame *frame = own_frame(thread, probe->subject);
  uint32_t site = probe->word & ((1U << MPROF_SITE_BITS) - 1);
  uint64_t size = probe->word >> MPROF_SITE_BITS;
  if (!frame || !size || size > LARGEST_RECORDED_SIZE)
    return;
  const struct mprof_site *row = &frame->function->sites[site];
  uint64_t base = segment_base(row->flags);
  if (row->kind == MPROF_SITE_STACK_ALLOCATE) {
    thread_lifetime(thread, frame_use_quickly(frame, site), EVENT_STACK_ALLOCATE, probe->address,
                    size);
  } else if (row->flags & MPROF_SITE_LANES) {
    const uint64_t *lanes = (const uint64_t *)probe->address;
    for (uint64_t lane = 0; lane < size; lane++)
      if (lanes[lane])
        analyse(thread, frame, site, (struct access){base + lanes[lane], row->size, probe->clock});
  } else {
    analyse(thread, frame, site, (struct access){base + probe->address, size, probe->clock});
  }
}

void thread_lifetime(struct thread *thread, struct use *use, int event_kind, uint64_t address,
                     uint64_t extent) {
  if (!use || !(analyses.wants & WANTS_LIFETIMES))
    return;
  queue_append(thread,
               (struct record){use, RECORD_LIFETIME | (uint64_t)event_kind, extent, address});
  /* Another thread may be given the same addresses at once. */
  if (threads_are_many && event_kind == EVENT_FREE)
    queue_overflow(thread);
}

struct use_request {
  struct frame *frame;
  uint32_t site;
};

static void add_use_task(struct thread *thread, void *argument) {
  (void)thread;
  const struct use_request *request = argument;
  if (!request->frame->uses[request->site])
    context_add_use(request->frame, request->site);
}

struct use *frame_use(struct frame *frame, uint32_t site) {
  if (!frame->uses[site])
    thread_run(thread_current(), add_use_task, &(struct use_request){frame, site});
  return frame->uses[site];
}
