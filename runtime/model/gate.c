#include "runtime/model/gate.h"

void gates_grow_list(struct thread *thread, void *list) {
  (void)thread;
  struct vector *pointers = list;
  if (vector_extend(pointers, sizeof(void *), 1))
    pointers->count--;
}

void gates_arm_all(struct thread *thread) {
  struct mprof_gate **gates = thread->quiet_gates.items;
  for (size_t index = 0; index < thread->quiet_gates.count; index++) {
    gate_arm(gates[index]);
    gates[index]->kept &= ~GATE_LISTED;
  }
  struct mprof_trip_cell **cells = thread->quiet_trips.items;
  for (size_t index = 0; index < thread->quiet_trips.count; index++)
    cells[index]->low = cells[index]->high = 0;
  thread->quiet_gates.count = thread->quiet_trips.count = 0;
}
