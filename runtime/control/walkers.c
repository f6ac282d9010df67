#include "runtime/control/walkers.h"

#include "runtime/control/clock.h"
#include "runtime/events/analysis.h"
#include "runtime/threads/mode.h"

/* What all threads share of an alarm. An external one is armed as soon as any thread reaches it. */
struct status {
  bool fired, armed, ready;
  uint64_t pass, seen, due;
};

struct lock walkers_lock;

static const struct plan *plan;
static struct arena arena;
static struct status *statuses;
static struct walker *walkers;
/* Follows every broadcast; each new thread starts as a copy of it. */
static struct walker *newcomer;
/* External events, until some thread is where it can call the handlers. */
static struct event_queue unclaimed;

static const char no_memory[] = "Memory ran out, so some alarms did not take effect.";

static struct status *status_of(const struct alarm *alarm) {
  return &statuses[alarm - plan->alarms];
}

static void nudge(struct walker *walker) {
  walker->behind = true;
  if (walker->thread && walker->thread != thread_current())
    thread_interrupt(walker->thread);
}

static void arm_external(struct place place, uint64_t time) {
  struct status *status = status_of(place.alarm);
  if (status->armed)
    return;
  *status = (struct status){.fired = status->fired, .armed = true, .pass = place.pass};
  if (place.alarm->kind == ALARM_TIMEOUT) {
    status->due = later_by(time ? time : nanoseconds_now(), place.alarm->value);
    clock_wake_at(status->due);
  }
}

static struct place start_of(size_t chain) {
  return (struct place){.alarm = &plan->alarms[plan->chains[chain].first]};
}

static void move(struct walker *walker, size_t chain, struct place place, uint64_t time) {
  walker->cursors[chain].place = place;
  walker->cursors[chain].moved = true;
  nudge(walker);
  if (concerns(place.alarm, walker) && alarm_is_external(place.alarm))
    arm_external(place, time);
  for (size_t other = 0; place.ended && other < plan->chain_count; other++) {
    struct place waiting = walker->cursors[other].place;
    if (plan->chains[other].awaited == chain && !waiting.alarm && !waiting.ended)
      move(walker, other, start_of(other), time);
  }
}

static struct place after(const struct alarm *alarm, uint64_t pass) {
  const struct chain *chain = &plan->chains[alarm->chain];
  if (alarm + 1 < plan->alarms + chain->end)
    return (struct place){.alarm = alarm + 1, .pass = pass};
  if (pass + 1 < chain->passes)
    return (struct place){.alarm = plan->alarms + chain->first, .pass = pass + 1};
  return (struct place){.ended = true};
}

static void ask_mode(struct walker *walker, enum mode mode) {
  walker->mode = mode;
  walker->mode_changed = true;
  nudge(walker);
}

/* The program may have changed its thread's mode since we last asked for one. */
static enum mode mode_of(const struct walker *walker) {
  return walker->mode_changed || !walker->thread ? walker->mode : walker->thread->wanted;
}

static void obey(struct walker *walker, enum memprof_event_kind event) {
  switch (event) {
  case MEMPROF_EVENT_START:
    ask_mode(walker, MODE_ON);
    break;
  case MEMPROF_EVENT_STOP:
    ask_mode(walker, MODE_OFF);
    break;
  case MEMPROF_EVENT_WARMUP_START:
  case MEMPROF_EVENT_PROLOG_START:
  case MEMPROF_EVENT_EPILOG_START:
    ask_mode(walker, MODE_WARM);
    break;
  case MEMPROF_EVENT_WARMUP_STOP:
  case MEMPROF_EVENT_PROLOG_STOP:
  case MEMPROF_EVENT_EPILOG_STOP:
    /* Another chain may have started the thread at the same moment. */
    if (mode_of(walker) == MODE_WARM)
      ask_mode(walker, MODE_OFF);
    break;
  default:
    break;
  }
}

void walkers_obey(struct firing firing) {
  bool by_all = firing.alarm->broadcast;
  for (struct walker *each = by_all ? walkers : firing.target; each;
       each = by_all ? each->next : NULL)
    obey(each, firing.event);
}

void walkers_announce(struct firing firing) {
  const struct alarm *alarm = firing.alarm;
  status_of(alarm)->fired = true;
  if (alarm->is_precondition)
    return;
  struct thread *target = firing.target->thread;
  struct memprof_event event = {firing.event, target->number, firing.address,
                                thread_instructions(target), alarm->broadcast};
  journal_record(event, alarm_is_external(alarm) ? &unclaimed : &firing.self->owed);
  if (firing.event != MEMPROF_EVENT_STATS_EMIT && firing.event != MEMPROF_EVENT_STATS_RESET)
    return;
  struct action *action = vector_extend(&firing.self->actions, sizeof *action, 1);
  if (action)
    *action = (struct action){alarm, target};
  else
    note_loss(no_memory, 1);
}

void walkers_fire(struct firing firing) {
  const struct alarm *alarm = firing.alarm;
  const struct chain *chain = &plan->chains[alarm->chain];
  walkers_announce(firing);
  status_of(alarm)->armed = false;
  for (size_t i = chain->first; alarm->broadcast && i < chain->end; i++)
    statuses[i].armed = statuses[i].ready = false;

  if (!alarm->is_precondition)
    walkers_obey(firing);
  struct walker *walker = alarm->broadcast ? walkers : firing.target;
  for (; walker; walker = alarm->broadcast ? walker->next : NULL)
    move(walker, alarm->chain, after(alarm, firing.pass), firing.time);
}

static struct walker *walker_numbered(uint64_t number) {
  struct walker *walker = walkers;
  while (walker && !(walker->thread && walker->thread->number == number))
    walker = walker->next;
  return walker;
}

/* Marking them ready first keeps one signal from also firing the alarms that these arm. */
static void fire_ready(struct walker *self) {
  for (size_t i = 0; i < plan->alarm_count; i++) {
    const struct alarm *alarm = &plan->alarms[i];
    struct status *status = &statuses[i];
    if (!status->ready)
      continue;
    status->ready = status->armed = false;
    struct walker *target = alarm->thread == ANY_THREAD ? self : walker_numbered(alarm->thread);
    /* A timeout that is noticed late keeps its schedule, by counting from when it was due. Dumps
     * count from now, or a thread that wakes after an hour would write all that it had missed. */
    uint64_t time = alarm->event == MEMPROF_EVENT_STATS_EMIT ? 0 : status->due;
    if (target)
      walkers_fire((struct firing){self, target, alarm, alarm->event, 0, status->pass, time});
  }
  journal_flush();
}

void walkers_fire_timeouts(struct walker *self) {
  for (uint64_t now = nanoseconds_now();;) {
    struct status *first = NULL;
    for (size_t i = 0; i < plan->alarm_count; i++)
      if (statuses[i].armed && statuses[i].due && (!first || statuses[i].due < first->due))
        first = &statuses[i];
    if (!first || first->due > now) {
      clock_wake_only_at(first ? first->due : NEVER);
      return;
    }
    first->ready = true;
    fire_ready(self);
  }
}

void walkers_fire_signal(struct walker *self, int number) {
  for (size_t i = 0; i < plan->alarm_count; i++) {
    const struct alarm *alarm = &plan->alarms[i];
    if (statuses[i].armed && alarm->kind == ALARM_SIGNAL && alarm->value == (uint64_t)number)
      statuses[i].ready = ++statuses[i].seen == alarm->count;
  }
  fire_ready(self);
}

void walkers_claim_events(struct walker *self) {
  for (struct memprof_event event; event_queue_take(&unclaimed, &event);)
    event_queue_add(&self->owed, event);
}

void walkers_ask_mode(enum mode mode) {
  for (struct walker *walker = walkers; walker; walker = walker->next)
    ask_mode(walker, mode);
}

bool walkers_have_fired(const struct alarm *alarm) { return status_of(alarm)->fired; }

static struct walker *make_walker(struct thread *thread) {
  struct walker *walker =
      arena_allocate(&arena, sizeof *walker + plan->chain_count * sizeof *walker->cursors);
  if (walker) {
    walker->thread = thread;
    walker->next = walkers;
    walkers = walker;
  }
  return walker;
}

bool walkers_start(const struct plan *the_plan) {
  plan = the_plan;
  statuses = arena_allocate(&arena, (plan->alarm_count + 1) * sizeof *statuses);
  newcomer = make_walker(NULL);
  if (!statuses || !newcomer)
    return false;
  newcomer->mode = plan_starts_off(plan) ? MODE_OFF : MODE_ON;
  for (size_t chain = 0; chain < plan->chain_count; chain++)
    if (plan->chains[chain].awaited == NO_CHAIN)
      move(newcomer, chain, start_of(chain), 0);
  return true;
}

void walkers_forked(struct thread *thread) {
  walkers = thread->control ? thread->control : newcomer;
  walkers->next = thread->control ? newcomer : NULL;
}

enum mode walkers_add(struct thread *thread) {
  struct walker *walker = thread->control ? thread->control : make_walker(thread);
  if (!walker) {
    note_loss(no_memory, 1);
    return newcomer->mode;
  }
  thread->control = walker;
  walker->mode = newcomer->mode;
  walker->mode_changed = false;
  walker->held_since = NEVER;
  for (size_t chain = 0; chain < plan->chain_count; chain++)
    walker->cursors[chain] = (struct cursor){.place = newcomer->cursors[chain].place};
  for (size_t chain = 0; chain < plan->chain_count; chain++)
    move(walker, chain, walker->cursors[chain].place, 0);
  return newcomer->mode;
}
