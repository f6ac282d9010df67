/* How a thread walks the chains of MEMPROF_CONTROL. Every function that
 * takes a thread is for a task of that thread. */
#ifndef RUNTIME_CONTROL_CHAINS_H
#define RUNTIME_CONTROL_CHAINS_H

#include "runtime/control/walkers.h"

/* Something that a thread did, and that an alarm may be waiting for. */
struct occurrence {
  enum alarm_kind kind;
  uintptr_t address;
  uint64_t mark;
  const bool *names_function; /* by alarm, for an entry or an exit */
};

/* The plan must last. False without memory. */
bool chains_start(const struct plan *plan);
/* Returns the mode to begin in. */
enum mode chains_start_thread(struct thread *thread);

/* Obeys what other threads have broadcast, then fires the alarms that the occurrence completes and
 * those whose instructions have run. */
void chains_advance(struct thread *thread, struct occurrence occurrence);
/* When the thread's next alarm on instructions is due, or NEVER. */
uint64_t chains_deadline(const struct thread *thread);
/* Whether another thread has left it something since it last advanced. */
bool chains_are_behind(const struct thread *thread);

/* Fires the alarms that wait for a signal. The thread may be anywhere in the program, so its own
 * mode changes only when it next advances. */
void chains_signal(struct thread *thread, int number);

/* Sets the mode of every thread, present and future, once each has advanced. */
void chains_broadcast_mode(enum mode mode);

/* Takes the next event that the thread owes the handlers, and holds its alarms until a call returns
 * false because there is none. */
bool chains_next_event(struct thread *thread, struct memprof_event *event);
bool chains_owe_events(const struct thread *thread);

#endif
