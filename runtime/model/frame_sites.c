/* Hook-safe code. */
#include "runtime/model/frames.h"

struct site_request {
  struct frame *frame;
  uint32_t site;
};

static void add_site_task(struct thread *thread, void *argument) {
  (void)thread;
  const struct site_request *request = argument;
  if (!request->frame->sites[request->site])
    context_add_site(request->frame, request->site);
}

struct frame_site *frame_site_slowly(struct frame *frame, uint32_t site) {
  if (!frame->sites[site])
    thread_run(thread_current(), add_site_task, &(struct site_request){frame, site});
  return frame->sites[site];
}
