/* The other side of memprof.h. */
#include "runtime/analyses/workingset/workingset.h"
#include "runtime/control/control.h"
#include "runtime/control/journal.h"
#include "runtime/data/owners.h"
#include "runtime/dispatch/decoder.h"
#include "runtime/events/analysis.h"
#include "runtime/model/frames.h"
#include "runtime/process/results.h"
#include "runtime/threads/mode.h"
#include "runtime/threads/threads.h"

static mprof_api_function call;

struct request {
  enum mprof_operation operation;
  const char *name;
  uintptr_t address, caller;
  uint64_t number, result;
};

static void set_mode(struct thread *thread, const struct request *request, enum mode mode,
                     bool broadcast) {
  if (broadcast)
    chains_broadcast_mode(mode);
  control_notice(thread, (struct occurrence){.kind = ALARM_ICOUNT, .address = request->caller});
  if (!broadcast && mode != thread->wanted)
    thread_set_mode(thread, mode);
}

static void name_object(struct thread *thread, const struct request *request) {
  if (!request->name ||
      !(settings_want(&settings, ANALYSIS_OBJECTS) || settings_want(&settings, ANALYSIS_EXPLAIN)))
    return;
  thread_flush(thread);
  owners_name(request->address, request->number, request->name);
}

static uint64_t working_set(struct thread *thread) {
  if (!settings_want(&settings, ANALYSIS_WORKINGSET))
    return 0;
  uint64_t read, written, either;
  thread_flush(thread);
  workingset_so_far(thread, &read, &written, &either);
  return either;
}

static void serve(struct thread *thread, void *argument) {
  struct request *request = argument;
  switch (request->operation) {
  case MPROF_START:
  case MPROF_START_THREAD:
    set_mode(thread, request, MODE_ON, request->operation == MPROF_START);
    break;
  case MPROF_STOP:
  case MPROF_STOP_THREAD:
    set_mode(thread, request, MODE_OFF, request->operation == MPROF_STOP);
    break;
  case MPROF_WARM:
  case MPROF_WARM_THREAD:
    set_mode(thread, request, MODE_WARM, request->operation == MPROF_WARM);
    break;
  case MPROF_RESET:
    threads_stop(thread);
    threads_reset();
    threads_resume(thread);
    break;
  case MPROF_DUMP:
    process_dump(thread, request->name);
    break;
  case MPROF_MARK:
    control_notice(thread,
                   (struct occurrence){ALARM_MARK, request->caller, .mark = request->number});
    break;
  case MPROF_REGION_BEGIN:
    if (!thread_begin_region(thread, request->name && *request->name ? request->name : "region"))
      note_loss("A memprof_region_begin was ignored: its caller is not instrumented, or there were "
                "too many contexts.",
                1);
    break;
  case MPROF_REGION_END:
    if (!thread_end_region(thread))
      note_loss("A memprof_region_end was ignored: its caller had begun no region.", 1);
    break;
  case MPROF_NAME_OBJECT:
    name_object(thread, request);
    break;
  case MPROF_WORKING_SET:
    request->result = working_set(thread);
    break;
  default:
    note_loss("The program made a call from a newer memprof.h, which was ignored.", 1);
  }
}

static size_t call(enum mprof_operation operation, const char *name, const volatile void *address,
                   uint64_t number, memprof_handler *handler) {
  if (operation == MPROF_ON_EVENT)
    return handler && journal_add_handler(handler, (void *)address);
  if (operation == MPROF_MARK && !control_wants_marks())
    return 0;
  struct request request = {
      operation, name, (uintptr_t)address, (uintptr_t)__builtin_return_address(0), number, 0};
  struct thread *thread = thread_require();
  if (thread)
    thread_run(thread, serve, &request);
  return request.result;
}

void *const control_api = (void *)call;
