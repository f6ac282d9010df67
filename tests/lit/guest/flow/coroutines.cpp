// A coroutine is resumed by two threads in turn, and destroyed before it has finished.
// RUN: %cxx %guest_flags -std=c++20 %s -o %t && %observe %all %t | FileCheck %s
// RUN: %cxx %guest_flags -O0 -std=c++20 %s -o %t && %observe %t | FileCheck %s
// Steps 1 to 10 make that many reads.
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 55
#include "work.h"

#include <coroutine>
#include <pthread.h>

struct Steps {
  struct promise_type {
    int latest;
    Steps get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int step) {
      latest = step;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

static Steps count() {
  for (int step = 1;; step++) {
    work(step);
    co_yield step;
  }
}

static void *resume(void *steps) {
  static_cast<Steps *>(steps)->handle.resume();
  return nullptr;
}

int main() {
  Steps steps = count();
  for (int round = 0; round < 5; round++) {
    resume(&steps);
    pthread_t thread;
    pthread_create(&thread, nullptr, resume, &steps);
    pthread_join(thread, nullptr);
  }
  REQUIRE(steps.handle.promise().latest == 10);
  steps.handle.destroy();
}
