// Neither side of a fork may wait for ever on another thread that is in the runtime.
// RUN: %cc %guest_flags %s -o %t

// Fork needs the list of streams, which a thread holds while it has much to tell the runtime.
// RUN: %observe %all %t stream | FileCheck %s
// The runtime cannot see a fork in assembly, and its child inherits whatever locks were held.
// RUN: %observe %all %t assembly | FileCheck %s
// CHECK: status 0
// CHECK: out: exited with status 0; work 100
#include "work.h"

#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile char data[1 << 20];
static volatile int stop;
static sem_t started;

static void churn(void) {
  for (size_t index = 0; index < sizeof data; index += 64)
    data[index]++;
}

static ssize_t write_slowly(void *cookie, const char *bytes, size_t size) {
  sem_post(&started);
  usleep(20000);
  churn();
  return (ssize_t)size;
}

static void *hold_streams(void *unused) {
  fputs("text", fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_slowly}));
  fflush(NULL);
  return unused;
}

static void *keep_busy(void *unused) {
  for (sem_post(&started); !stop;)
    churn();
  return unused;
}

static pid_t fork_unseen(void) {
  long result = SYS_fork;
  __asm__ volatile("syscall" : "+a"(result) : : "rcx", "r11", "memory");
  return (pid_t)result;
}

int main(int argc, char **argv) {
  int is_unseen = !strcmp(argv[1], "assembly"), status;
  pthread_t thread;
  sem_init(&started, 0, 0);
  pthread_create(&thread, NULL, is_unseen ? keep_busy : hold_streams, NULL);
  sem_wait(&started);
  for (int round = 0; round < (is_unseen ? 10 : 1); round++) {
    pid_t child = is_unseen ? fork_unseen() : fork();
    if (!child) {
      churn();
      _exit(0);
    }
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
  }
  stop = 1;
  pthread_join(thread, NULL);
  work(100);
}
