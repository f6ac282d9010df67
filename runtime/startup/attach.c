/* Start-up. The runtime has no constructor: the first instrumented module brings it to life. */
#include "runtime/control/control.h"
#include "runtime/dispatch/analyses.h"
#include "runtime/hooks/hooks.h"
#include "runtime/libc/heap.h"
#include "runtime/process/deferral.h"
#include "runtime/process/process.h"
#include "runtime/process/snapshot.h"
#include "runtime/threads/observers.h"
#include "runtime/threads/threads.h"

#include <stdlib.h>
#include <unistd.h>

enum { STATUS_BAD_SETTING = 2 };

static void print(struct text *messages) {
  system_call(SYS_write, STDERR_FILENO, text_string(messages), text_size(messages));
  text_release(messages);
}

#define ANALYSIS(identifier, name, in_all, needs, answers) extern struct analysis name##_analysis;
#include "settings/analyses.def"
#undef ANALYSIS

static struct analysis *const analyses[ANALYSIS_COUNT] = {
#define ANALYSIS(identifier, name, in_all, needs, answers) &name##_analysis,
#include "settings/analyses.def"
#undef ANALYSIS
};

static void end_thread(struct thread *thread) {
  control_end_thread(thread);
  process_end_thread(thread);
}

/* Gives the lower layers the functions of the higher ones that they call. */
static void connect_layers(void) {
  deferred_work = (struct deferred_work){signals_deliver_deferred, control_run_callbacks};
  thread_observers = (struct thread_observers){.starting = process_start_thread,
                                               .first_mode = control_start_thread,
                                               .switched = hooks_install,
                                               .entered = control_enter,
                                               .left = control_exit,
                                               .deadline_came = control_deadline,
                                               .ended = end_thread,
                                               .forked = control_forked};
  program_start(control_watches);
}

static void start(int argc, char **argv) {
  const char *witness = getenv(WITNESS_VARIABLE);
  if (witness)
    system_call(SYS_rmdir, witness);
  registers_start();
  connect_layers();
  snapshots_start(argc, argv, control_collect);
  struct text messages = {0};
  bool is_usable = settings_read(&settings, environ, &messages) && control_start(&messages) &&
                   process_start(&messages);
  if (text_size(&messages))
    print(&messages);
  if (!is_usable)
    system_call(SYS_exit_group, STATUS_BAD_SETTING);
  heap_start();
  timing_start();
  analyses_start(analyses);
  threads_start();
  /* The first thread is there to write the profile, however low the limit. */
  thread_require();
  memory_set_limit(settings.memory_limit);
}

static void refuse(const struct mprof_module *module) {
  struct text message = {0};
  text_format(&message,
              "memprof: some code runs unprofiled: it was compiled for contract version %u, and "
              "this runtime has version %u; compile it again\n",
              module->version, MPROF_CONTRACT_VERSION);
  print(&message);
  note_loss("modules were not profiled, because another version of memprof compiled them", 1);
}

static void add_module_task(struct thread *thread, void *module) {
  (void)thread;
  program_add_module(module);
}

/* The dynamic loader runs one constructor at a time. */
__attribute__((visibility("default"))) void mprof_attach(struct mprof_module *module,
                                                         struct mprof_link *link, void **api,
                                                         int argc, char **argv) {
  static bool has_started;
  if (module->version != MPROF_CONTRACT_VERSION) {
    refuse(module);
    return;
  }
  if (!has_started) {
    has_started = true;
    start(argc, argv);
  }
  struct thread *thread = thread_require();
  if (thread)
    thread_run(thread, add_module_task, module);
  if (link->thread_offset)
    return;
  if (link->early_calls)
    note_loss("calls ran before the runtime could start, and were not profiled", link->early_calls);
  *api = control_api;
  link->redirects = process_redirects;
  link->enter = enter_trampoline;
  link->thread_offset = (char *)&current_thread - (char *)__builtin_thread_pointer();
}
