/* Connects threads, signals and the clock to the chains of MEMPROF_CONTROL. */
#include "runtime/control/control.h"

#include "profile/queries.h"
#include "report/figures.h"
#include "runtime/control/clock.h"
#include "runtime/control/journal.h"
#include "runtime/control/progress.h"
#include "runtime/control/warnings.h"
#include "runtime/events/analysis.h"
#include "runtime/process/results.h"
#include "runtime/process/signals.h"
#include "runtime/threads/mode.h"
#include "runtime/threads/threads.h"
#include "support/paths.h"
#include "support/shadow.h"

#include <string.h>

static struct plan plan;
/* For each watched function, by number, a bool for each alarm that names it. */
static struct shadow namings;

static void handle_signal_task(struct thread *thread, void *number) {
  chains_signal(thread, *(int *)number);
}

static void handle_signal(int number) {
  struct thread *thread = thread_require();
  if (thread)
    thread_run(thread, handle_signal_task, &number);
}

static bool refuse(struct text *messages, const char *reason) {
  settings_refuse(messages, "MEMPROF_CONTROL", slice_of(settings.control));
  text_format(messages, "%s\n", reason);
  return false;
}

bool control_start(struct text *messages) {
  if (!plan_read(&plan, settings.control, messages))
    return false;
  if (!chains_start(&plan)) {
    text_add(messages, "memprof: no memory to start with; raise MEMPROF_MEMORY_LIMIT\n");
    return false;
  }
  for (size_t i = 0; i < plan.alarm_count; i++)
    if (plan.alarms[i].kind == ALARM_SIGNAL &&
        !signals_claim((int)plan.alarms[i].value, handle_signal))
      return refuse(messages, "one of its signals cannot be caught");
  if (plan_has(&plan, ALARM_TIMEOUT) && !clock_start())
    return refuse(messages, "the thread that watches for timeouts cannot be started");
  progress_start();
  return true;
}

static void schedule(struct thread *thread) {
  thread_set_deadline(thread, min_u64(chains_deadline(thread), progress_deadline(thread)));
  /* Setting the deadline may have overwritten an interruption. */
  if (chains_are_behind(thread))
    thread_interrupt(thread);
  if (chains_owe_events(thread))
    thread->busy |= BUSY_CALLBACKS;
}

enum mode control_start_thread(struct thread *thread) {
  enum mode mode = chains_start_thread(thread);
  schedule(thread);
  return mode;
}

void control_end_thread(struct thread *thread) { progress_end_thread(thread); }

void control_forked(struct thread *self) {
  walkers_forked(self);
  journal_forget();
  progress_start();
  if (plan_has(&plan, ALARM_TIMEOUT) && !clock_start())
    note_loss("Timeouts could not be watched for after a fork.", 1);
}

void control_notice(struct thread *thread, struct occurrence occurrence) {
  chains_advance(thread, occurrence);
  schedule(thread);
}

bool control_wants_marks(void) { return plan_has(&plan, ALARM_MARK); }

static bool is_at_offset(const struct alarm *alarm, const struct function *function) {
  const struct module *module = function->module;
  return alarm->value == function->address - module->image_start &&
         (path_matches(alarm->image, module->image) ||
          path_matches(alarm->image, base_name(module->image)));
}

/* An address may be as the process sees it, or as nm prints it. */
static bool names(const struct alarm *alarm, const struct function *function) {
  if (!alarm_is_on_function(alarm))
    return false;
  if (!slice_is_empty(alarm->image))
    return is_at_offset(alarm, function);
  if (slice_is_empty(alarm->function))
    return alarm->value == function->address ||
           alarm->value == function->address - function->module->image_base;
  return procedure_matches(alarm->function, function->name, function->language) ||
         pattern_matches(alarm->function, slice_of(function->linkage_name));
}

bool control_watches(const struct function *function) {
  bool *named = NULL;
  for (size_t i = 0; i < plan.alarm_count; i++) {
    if (!names(&plan.alarms[i], function))
      continue;
    named = shadow_cell(&namings, function->number, plan.alarm_count);
    if (!named) {
      note_loss("Memory ran out, so alarms did not see some functions.", 1);
      break;
    }
    named[i] = true;
  }
  return named != NULL;
}

static void notice_function(struct thread *thread, const struct function *function,
                            enum alarm_kind kind) {
  const bool *named = shadow_find(&namings, function->number, plan.alarm_count);
  control_notice(thread, (struct occurrence){kind, function->address, .names_function = named});
}

void control_enter(struct thread *thread, const struct function *function) {
  notice_function(thread, function, ALARM_ENTER);
}

void control_exit(struct thread *thread, const struct function *function) {
  notice_function(thread, function, ALARM_EXIT);
}

void control_deadline(struct thread *thread, uintptr_t address) {
  control_notice(thread, (struct occurrence){.kind = ALARM_ICOUNT, .address = address});
  progress_show(thread);
}

struct delivery {
  struct memprof_event event;
  bool found;
};

static void take_event(struct thread *thread, void *argument) {
  struct delivery *delivery = argument;
  delivery->found = chains_next_event(thread, &delivery->event);
  schedule(thread);
}

void control_run_callbacks(struct thread *thread) {
  for (;;) {
    struct delivery delivery;
    thread_run(thread, take_event, &delivery);
    if (!delivery.found)
      return;
    journal_call_handlers(&delivery.event);
  }
}

void control_collect(struct profile *profile) {
  progress_erase();
  if (plan.alarm_count)
    journal_flush();
  if (plan.alarm_count || *settings.toggle) {
    uint64_t counted = profile_totals(profile).of[COST_IR];
    uint64_t all = max_u64(counted, progress_instructions());
    if (all)
      profile_set_fact(profile, "measured_share", figure_percent(counted, all, 1).text);
  }
  if (strcmp(profile_get_fact(profile, "ended"), STILL_RUNNING) != 0)
    warn_about_control(&plan, profile);
}
