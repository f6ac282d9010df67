// Coroutines that are resumed by different callers, and that hand control to each other. The
// accesses to a coroutine's frame are the optimiser's choice, so the counts are those of its callees.
// RUN: export MEMPROF_SPILLS=0
// RUN: env LEVELS="0 2" %each_level %cxx -std=c++20
// RUN: env LEVELS=2 MEMPROF_VIEW=source %each_level %cxx -std=c++20
// RUN: %cxx -std=c++20 -O2 -flto=thin -c %s -o - | %verify
#include <coroutine>

extern "C" int printf(const char *, ...);

static volatile long cells[100];

extern "C" __attribute__((noinline)) void produce(int i) { cells[i] = i; }
extern "C" __attribute__((noinline)) long consume(int i) { return cells[i]; }

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<> handle;
};

struct SwitchTo : std::suspend_always {
  std::coroutine_handle<> await_suspend(std::coroutine_handle<>) const { return other; }
  std::coroutine_handle<> other;
};

static Task consumer(long &sum) {
  for (int i = 0;; i++) {
    sum += consume(i);
    co_await std::suspend_always{};
  }
}

static Task producer(Task next) {
  for (int i = 0; i < 100; i++) {
    produce(i);
    co_await SwitchTo{{}, next.handle};
  }
  throw 7;
}

extern "C" __attribute__((noinline)) void resume_many(Task task, int count) {
  for (int i = 0; i < count; i++)
    task.handle.resume();
}

int main() {
  long sum = 0;
  Task reader = consumer(sum), writer = producer(reader);
  resume_many(writer, 60);
  try {
    for (;;)
      writer.handle.resume();
  } catch (int thrown) {
    printf("%ld %d\n", sum, thrown);
  }
  reader.handle.destroy();
  writer.handle.destroy();
  return consume(0);
}

// CHECK: 4950 7
// CHECK-DAG: consume Dr=101 Dw=0
// CHECK-DAG: produce Dr=0 Dw=100
// CHECK-DAG: {{.*}}consumer{{.*}} -> consume calls=100 Dr=100 Dw=0
// CHECK-DAG: {{.*}}producer{{.*}} -> produce calls=100 Dr=0 Dw=100
// CHECK-DAG: main -> consume calls=1 Dr=1 Dw=0
