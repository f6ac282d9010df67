/* The half of a walker that belongs to its own thread. An occurrence that fires nothing touches
 * only this half, and takes no lock. Resets and dumps stop the other threads, which may be waiting
 * for the lock, so they are done after it is released. */
#include "runtime/control/chains.h"

#include "runtime/control/clock.h"
#include "runtime/process/results.h"
#include "runtime/threads/mode.h"
#include "runtime/threads/threads.h"

static const struct plan *plan;

static bool counts_instructions(const struct alarm *alarm) {
  return alarm && (alarm->kind == ALARM_ICOUNT || alarm->kind == ALARM_UNIFORM);
}

static void catch_up(struct walker *self, uint64_t now) {
  self->behind = false;
  for (size_t chain = 0; chain < plan->chain_count; chain++) {
    struct cursor *cursor = &self->cursors[chain];
    if (!cursor->moved)
      continue;
    const struct alarm *alarm = concerns(cursor->place.alarm, self) ? cursor->place.alarm : NULL;
    uint64_t period_start = alarm && alarm == cursor->armed ? cursor->next_period : 0;
    *cursor = (struct cursor){.place = cursor->place, .armed = alarm, .due = NEVER};
    if (counts_instructions(alarm))
      cursor->due =
          alarm->kind == ALARM_ICOUNT ? later_by(now, alarm->value) : max_u64(now, period_start);
  }
}

static struct firing firing_of(struct walker *self, const struct cursor *cursor,
                               uintptr_t address) {
  return (struct firing){
      self, self, cursor->armed, cursor->armed->event, address, cursor->place.pass, 0};
}

/* Samples start on a fixed schedule, so overshooting by part of a block does not add up. */
static void step_uniform(struct walker *self, struct cursor *cursor, uintptr_t address,
                         uint64_t now) {
  struct firing firing = firing_of(self, cursor, address);
  cursor->in_sample = !cursor->in_sample;
  if (cursor->in_sample) {
    cursor->next_period = later_by(cursor->due, firing.alarm->value);
    cursor->due = later_by(now, firing.alarm->length);
  } else {
    firing.event = MEMPROF_EVENT_STOP;
    cursor->due = cursor->next_period;
    if (++cursor->seen == firing.alarm->count) {
      walkers_fire(firing);
      return;
    }
  }
  walkers_announce(firing);
  walkers_obey(firing);
}

static void fire_due(struct walker *self, uintptr_t address, uint64_t now) {
  do {
    catch_up(self, now);
    for (size_t chain = 0; chain < plan->chain_count; chain++) {
      struct cursor *cursor = &self->cursors[chain];
      if (cursor->due > now)
        continue;
      if (cursor->armed->kind == ALARM_UNIFORM)
        step_uniform(self, cursor, address, now);
      else
        walkers_fire(firing_of(self, cursor, address));
    }
  } while (self->behind);
}

static bool awaits(const struct cursor *cursor, struct occurrence occurrence) {
  const struct alarm *alarm = cursor->armed;
  if (!alarm || alarm->kind != occurrence.kind || alarm->kind == ALARM_ICOUNT)
    return false;
  return alarm->kind == ALARM_MARK ? alarm->value == occurrence.mark
                                   : occurrence.names_function[alarm - plan->alarms];
}

static bool needs_lock(const struct walker *self, struct occurrence occurrence, uint64_t now) {
  for (size_t chain = 0; chain < plan->chain_count; chain++) {
    const struct cursor *cursor = &self->cursors[chain];
    if (cursor->due <= now ||
        (awaits(cursor, occurrence) && cursor->seen + 1 == cursor->armed->count))
      return true;
  }
  return self->behind || clock_is_due();
}

static void count(struct walker *self, struct occurrence occurrence) {
  for (size_t chain = 0; chain < plan->chain_count; chain++) {
    struct cursor *cursor = &self->cursors[chain];
    if (awaits(cursor, occurrence) && ++cursor->seen == cursor->armed->count)
      walkers_fire(firing_of(self, cursor, occurrence.address));
  }
}

static void act(struct walker *self) {
  struct thread *thread = self->thread;
  /* Stopping the threads may finish a function's exit, and so come back here. */
  while (self->actions_done < self->actions.count) {
    struct action action = ((struct action *)self->actions.items)[self->actions_done++];
    if (action.alarm->event == MEMPROF_EVENT_STATS_EMIT) {
      struct text label = {0};
      text_append(&label, action.alarm->text.begin, slice_size(action.alarm->text));
      process_dump(thread, text_string(&label));
      text_release(&label);
      continue;
    }
    threads_stop(thread);
    if (action.alarm->broadcast || !threads_are_many)
      threads_reset();
    else
      thread_reset(action.target);
    threads_resume(thread);
  }
  self->actions_done = self->actions.count = 0;
}

void chains_advance(struct thread *thread, struct occurrence occurrence) {
  struct walker *self = thread->control;
  if (!self)
    return;
  uint64_t now = thread_instructions(thread);
  bool held = self->held_since != NEVER;
  if (!held && !needs_lock(self, occurrence, now)) {
    count(self, occurrence);
    return;
  }

  lock_acquire(&walkers_lock);
  if (held) {
    catch_up(self, self->held_since);
  } else {
    if (clock_is_due())
      walkers_fire_timeouts(self);
    fire_due(self, occurrence.address, now);
    count(self, occurrence);
    fire_due(self, occurrence.address, now);
  }
  walkers_claim_events(self);
  enum mode mode = self->mode_changed ? self->mode : thread->wanted;
  self->mode_changed = false;
  lock_release(&walkers_lock);

  if (mode != thread->wanted)
    thread_set_mode(thread, mode);
  act(self);
}

void chains_signal(struct thread *thread, int number) {
  struct walker *self = thread->control;
  if (!self)
    return;
  lock_acquire(&walkers_lock);
  if (clock_is_due())
    walkers_fire_timeouts(self);
  walkers_fire_signal(self, number);
  lock_release(&walkers_lock);
  act(self);
  thread_interrupt(thread);
}

uint64_t chains_deadline(const struct thread *thread) {
  const struct walker *self = thread->control;
  uint64_t deadline = NEVER;
  for (size_t chain = 0; self && self->held_since == NEVER && chain < plan->chain_count; chain++)
    deadline = min_u64(deadline, self->cursors[chain].due);
  return deadline;
}

bool chains_are_behind(const struct thread *thread) {
  const struct walker *self = thread->control;
  return self && self->behind;
}

bool chains_owe_events(const struct thread *thread) {
  const struct walker *self = thread->control;
  return self && self->held_since == NEVER && !event_queue_is_empty(&self->owed);
}

bool chains_next_event(struct thread *thread, struct memprof_event *event) {
  struct walker *self = thread->control;
  uint64_t now = thread_instructions(thread);
  self->held_since = min_u64(self->held_since, now);
  if (event_queue_take(&self->owed, event))
    return true;
  /* The handlers' own instructions bring no alarm nearer. */
  for (size_t chain = 0; chain < plan->chain_count; chain++) {
    struct cursor *cursor = &self->cursors[chain];
    cursor->due = later_by(cursor->due, now - self->held_since);
    cursor->next_period = later_by(cursor->next_period, now - self->held_since);
  }
  self->held_since = NEVER;
  return false;
}

void chains_broadcast_mode(enum mode mode) {
  lock_acquire(&walkers_lock);
  walkers_ask_mode(mode);
  lock_release(&walkers_lock);
}

bool chains_start(const struct plan *the_plan) {
  plan = the_plan;
  return walkers_start(plan);
}

enum mode chains_start_thread(struct thread *thread) {
  lock_acquire(&walkers_lock);
  enum mode mode = walkers_add(thread);
  if (thread->control)
    catch_up(thread->control, thread_instructions(thread));
  lock_release(&walkers_lock);
  return mode;
}
