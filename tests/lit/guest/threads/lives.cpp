// Threads on the smallest stack that is allowed end in every way, and their destructors count.
// RUN: %cxx %guest_flags %s -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %preloaded %t | FileCheck %s
// Each of 3 threads makes 10000 reads, 100 in a thread_local's destructor, and 1 in each of the 4
// rounds of its key's destructor.
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 30312
#include "work.h"

#include <climits>
#include <pthread.h>
#include <unistd.h>

enum Ending { Returns, Exits, IsCancelled };

static pthread_key_t key;

struct Local {
  ~Local() { work(100); }
};

static void destroy(void *value) {
  work(1);
  pthread_setspecific(key, value);
}

static void *run(void *ending) {
  static thread_local Local local;
  pthread_setspecific(key, &local);
  work(10000);
  if (*static_cast<Ending *>(ending) == Exits)
    pthread_exit(nullptr);
  while (*static_cast<Ending *>(ending) == IsCancelled)
    pause();
  return nullptr;
}

int main() {
  pthread_key_create(&key, destroy);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  Ending endings[] = {Returns, Exits, IsCancelled};
  for (Ending &ending : endings) {
    // Unwinding needs more than the minimum, profiled or not.
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN * (ending == Returns ? 1 : 4));
    pthread_t thread;
    REQUIRE(pthread_create(&thread, &attributes, run, &ending) == 0);
    if (ending == IsCancelled)
      pthread_cancel(thread);
    void *result;
    pthread_join(thread, &result);
    REQUIRE((result == PTHREAD_CANCELED) == (ending == IsCancelled));
  }
}
