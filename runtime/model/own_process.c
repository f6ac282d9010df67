#include "runtime/model/own_process.h"

#include "support/lock.h"

static long our_pid;

void process_adopt(void) {
  our_pid = system_call(SYS_getpid);
  locks_adopt();
}

bool process_is_ours(void) { return system_call(SYS_getpid) == our_pid; }
