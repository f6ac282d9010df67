// A signal from outside finds the program anywhere, the runtime included.
// RUN: %cc %guest_flags %s -o %t
// RUN: (%observe %t 2; %observe %all %t 15; %observe %all %preloaded %t 1) | FileCheck %s
// CHECK:      signal SIGINT
// CHECK-NEXT: out: killed by SIGINT; work 100
// CHECK:      signal SIGTERM
// CHECK-NEXT: out: killed by SIGTERM; work 100
// CHECK:      signal SIGHUP
// CHECK-NEXT: out: killed by SIGHUP; work 100

// A signal that was ignored when the program started still is.
// RUN: %observe sh -c 'trap "" HUP; exec %t 1 finite' | FileCheck %s --check-prefix=IGNORED
// IGNORED:      status 0
// IGNORED-NEXT: out: exited with status 0; work 100
#include "work.h"

#include <signal.h>
#include <time.h>

static volatile char data[1 << 22];

int main(int argc, char **argv) {
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = atoi(argv[1])};
  work(100);
  REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
  struct itimerspec left = {.it_value.tv_nsec = 5000000};
  timer_settime(timer, 0, &left, NULL);
  while (argc == 2 || (timer_gettime(timer, &left) == 0 && left.it_value.tv_nsec))
    for (size_t index = 0; index < sizeof data; index += 64)
      data[index]++;
}
