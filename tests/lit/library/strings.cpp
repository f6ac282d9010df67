// What std::string does inside the C++ library is charged to the calling line, inlined or not.
// RUN: for level in 0 2; do %cxx -std=c++17 -O$level -g %s -o %t \
// RUN:   && %run MEMPROF_ANALYSES=allocs %t \
// RUN:   && memprof report functions %t.out -f json | %python %S/Inputs/kibibytes.py %s || exit 1; done
#include <string>

constexpr size_t K = 1024;
static volatile size_t sink;

// Each case gets 100 KiB of `a` with room for 300, and 50 KiB of `b`. The figures are the KiB that
// it reads and writes, and its allocations.
#define CASE(name, read, written, allocations, ...)                                                \
  extern "C" __attribute__((noinline)) void name(std::string &text, std::string &other) {          \
    __VA_ARGS__;                                                                                   \
  }                                                                                                \
  static const bool ran_##name = run(name);

static bool run(void (*body)(std::string &, std::string &)) {
  std::string text(100 * K, 'a'), other(50 * K, 'b');
  text.reserve(300 * K);
  body(text, other);
  return true;
}

CASE(append, 50, 50, 0, text += other)
CASE(append_and_grow, 150, 150, 1, other += text)
CASE(assign, 50, 50, 0, text = other)
CASE(insert, 110, 110, 0, text.insert(40 * K, other))
CASE(erase, 70, 70, 0, text.erase(10 * K, 20 * K))
CASE(replace_in_place, 50, 50, 0, text.replace(0, 50 * K, other))
CASE(fill, 0, 80, 0, text.resize(180 * K))
CASE(cut, 0, 0, 0, text.resize(K))
CASE(reserve, 50, 50, 1, other.reserve(500 * K))
CASE(copy, 100, 100, 1, std::string copied(text); other.swap(copied))
CASE(find, 90, 0, 0, sink = text.find('z', 10 * K))
CASE(find_backwards, 50, 0, 0, sink = other.rfind('z'))
CASE(compare, 120, 0, 0, sink = text.compare(0, 60 * K, text.data() + K, 60 * K))

int main() {}
