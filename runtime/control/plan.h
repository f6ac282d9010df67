/* MEMPROF_CONTROL as data: chains of alarms, checked. Nothing changes a plan once it is read. */
#ifndef RUNTIME_CONTROL_PLAN_H
#define RUNTIME_CONTROL_PLAN_H

#include "memprof/memprof.h"
#include "settings/slice.h"
#include "support/clock.h"

enum alarm_kind {
  ALARM_ICOUNT,
  ALARM_ENTER,
  ALARM_EXIT,
  ALARM_MARK,
  ALARM_SIGNAL,
  ALARM_TIMEOUT,
  ALARM_UNIFORM,
};

#define ANY_THREAD UINT64_MAX
#define ENDLESS UINT64_MAX
#define NO_CHAIN SIZE_MAX

struct alarm {
  struct slice text;
  enum memprof_event_kind event;
  bool is_precondition; /* and so has no event */
  enum alarm_kind kind;
  struct slice function; /* a pattern; empty if the function is given by its address */
  struct slice image;    /* if given, that address is an offset into it */
  uint64_t value;        /* instructions, address, mark, signal, nanoseconds, or period */
  uint64_t length;       /* of a uniform sample */
  uint64_t count;        /* of occurrences, or of uniform samples */
  uint64_t thread;
  bool broadcast;
  size_t chain;
};

struct chain {
  size_t first, end; /* its alarms in the plan */
  uint64_t passes;
  size_t awaited;
  struct slice name, awaited_name, repeat_text;
};

struct plan {
  struct alarm *alarms;
  struct chain *chains;
  size_t alarm_count, chain_count;
  struct arena arena;
};

/* The plan points into `control`. If that cannot be used, appends one line that gives the column.
 */
bool plan_read(struct plan *plan, const char *control, struct text *messages);
void plan_release(struct plan *plan);

bool plan_has(const struct plan *plan, enum alarm_kind kind);
bool plan_starts_off(const struct plan *plan);

/* Signals and timeouts happen to the process, not to a thread. */
static inline bool alarm_is_external(const struct alarm *alarm) {
  return alarm->kind == ALARM_SIGNAL || alarm->kind == ALARM_TIMEOUT;
}
static inline bool alarm_is_on_function(const struct alarm *alarm) {
  return alarm->kind == ALARM_ENTER || alarm->kind == ALARM_EXIT;
}

#endif
