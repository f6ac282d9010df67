// Resuming a coroutine is a call, so the instructions that it runs move the alarms' clock.
// RUN: for level in 0 2; do \
// RUN:   %cxx -std=c++20 -O$level -g %s -o %t && \
// RUN:   %run MEMPROF_CONTROL=threadid:exit_func:main %t && \
// RUN:   diff <(cut -d' ' -f5 %t.out/control.log) <(%costs %t.out Ir --by total | tr -dc '0-9\n') \
// RUN:   || exit; \
// RUN: done
#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

volatile long cells[100];

Task fill() {
  for (;;) {
    for (int i = 0; i < 100; i++)
      cells[i] = i;
    co_await std::suspend_always{};
  }
}

int main() {
  Task task = fill();
  for (int i = 0; i < 10; i++)
    task.handle.resume();
  task.handle.destroy();
}
