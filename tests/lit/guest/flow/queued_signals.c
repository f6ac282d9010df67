// Real-time signals that are put off arrive once each, in order, with their values.
// RUN: %cc %guest_flags %s -o %t
// RUN: %observe %all %t | FileCheck %s
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 500
#include "work.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum { SIGNALS = 500 };

static volatile int received;
static volatile char data[1 << 22];

static void on_signal(int number, siginfo_t *info, void *context) {
  REQUIRE(info->si_value.sival_int == received);
  received++;
  work(1);
}

static void *send_bursts(void *target) {
  for (int sent = 0; sent < SIGNALS; sent++) {
    if (sent % 10 == 0)
      usleep(200);
    REQUIRE(!pthread_sigqueue(*(pthread_t *)target, SIGRTMIN, (union sigval){.sival_int = sent}));
  }
  return NULL;
}

int main(void) {
  sigaction(SIGRTMIN, &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO}, NULL);
  pthread_t self = pthread_self(), sender;
  pthread_create(&sender, NULL, send_bursts, &self);
  while (received < SIGNALS)
    for (size_t index = 0; index < sizeof data; index += 64)
      data[index]++;
  pthread_join(sender, NULL);
}
