/* Start-up. The runtime has no constructor: the first instrumented module brings it to life. */
#include "runtime/core/analyses.h"
#include "runtime/core/hooks.h"
#include "runtime/core/layers.h"
#include "runtime/core/task.h"
#include "runtime/core/windows.h"

#include <sys/syscall.h>
#include <unistd.h>

enum { STATUS_BAD_SETTING = 2 };

static void print(struct text *messages) {
  syscall(SYS_write, STDERR_FILENO, text_string(messages), text_size(messages));
  text_release(messages);
}

static void start(int argc, char **argv) {
  __builtin_cpu_init();
  has_avx = __builtin_cpu_supports("avx");
  struct text messages = {0};
  bool is_usable = settings_read(&settings, environ, &messages) && control_start(&messages) &&
                   process_start(argc, argv, &messages);
  if (text_size(&messages))
    print(&messages);
  if (!is_usable)
    syscall(SYS_exit_group, STATUS_BAD_SETTING);
  windows_start();
  analyses_start();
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
