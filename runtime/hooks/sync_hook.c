/* The hook for calls that order threads. Hook-safe code. */
#include "arch/x86_64/system_call.h"
#include "runtime/dispatch/decoder.h"
#include "runtime/hooks/hooks.h"

#include <sys/uio.h>

/* The new thread may already have unmapped the memory that holds it. */
static uint64_t created_handle(uint64_t address) {
  uint64_t handle = UINT64_MAX;
  struct iovec to = {&handle, sizeof handle}, from = {(void *)address, sizeof handle};
  system_call(SYS_process_vm_readv, system_call(SYS_getpid), &to, 1, &from, 1, 0);
  return handle;
}

static void sync_task(struct thread *thread, void *argument) {
  const struct record *probe = argument;
  struct segments *segments = &thread->segments;
  /* Also so that the threads that go on meanwhile know the blocks that this one has allocated. */
  thread_flush(thread);
  switch ((enum mprof_sync)probe->word) {
  case MPROF_SYNC_CREATING:
    segments_begin_creating(segments);
    break;
  case MPROF_SYNC_CREATED:
    segments_end_creating(segments, created_handle(probe->address));
    break;
  case MPROF_SYNC_JOINING:
    segments->joining = probe->address;
    break;
  case MPROF_SYNC_JOINING_OBJECT:
    segments->joining = *(const uint64_t *)probe->address;
    break;
  case MPROF_SYNC_JOINED:
    segments_join(segments, segments_of(segments->joining));
    break;
  case MPROF_SYNC_ARRIVING:
  case MPROF_SYNC_LEAVING_REGION:
    segments_arrive(segments);
    break;
  case MPROF_SYNC_RELEASED:
    segments_leave_barrier(segments, probe->address);
    break;
  case MPROF_SYNC_FORKING_TEAM:
    segments_fork_team(segments);
    break;
  case MPROF_SYNC_JOINED_TEAM:
    segments_join(segments, NULL);
    break;
  case MPROF_SYNC_ENTERED_REGION:
    segments_enter_region(segments);
    break;
  case MPROF_SYNC_WAITING:
    segments->hold.number++; /* the lock will be taken afresh */
    break;
  default:
    break;
  }
}

/* Taking a lock is too common for a task. A visit notes its hold, and a release has already had the
 * events before it analysed. */
void sync_hook(struct thread *thread, const struct record *probe) {
  struct segments *segments = &thread->segments;
  if (probe->word == MPROF_SYNC_LOCKED) {
    if (!segments->hold.lock)
      segments->hold = (struct hold){probe->address, segments->hold.number + 1};
    segments->hold_depth += segments->hold.lock == probe->address;
  } else if (probe->word == MPROF_SYNC_UNLOCKING) {
    if (segments->hold.lock == probe->address && !--segments->hold_depth)
      segments->hold.lock = 0;
  } else {
    thread_run(thread, sync_task, (void *)probe);
  }
}
