// The links of a set and a list are followed inside the C++ library.
// RUN: %cxx -O2 -g %s -o %t && %run MEMPROF_D1=4K,64,64 %t
// RUN: memprof report functions %t.out -f csv --columns name,inclusive_D1mr | FileCheck %s
#include <cstdlib>
#include <list>
#include <set>

// Each node has a line to itself.
template <typename T> struct Spaced : std::allocator<T> {
  template <typename U> struct rebind { using other = Spaced<U>; };
  using std::allocator<T>::allocator;
  T *allocate(size_t /*count*/) { return static_cast<T *>(aligned_alloc(64, 64)); }
  void deallocate(T *node, size_t /*count*/) { free(node); }
};

using Set = std::set<int, std::less<int>, Spaced<int>>;
constexpr int Count = 10000;
static volatile int steps;

// A walk reaches every node, and D1 holds only 64. It comes back to a node from its left subtree and
// from its right one, which misses again only above about 64 nodes: twice in every 64, or so.
// CHECK-DAG: forwards,{{10[0-5][0-9][0-9]$}}
extern "C" __attribute__((noinline)) void forwards(const Set &keys) {
  for (auto at = keys.begin(); at != keys.end(); ++at)
    steps = 1;
}

// CHECK-DAG: backwards,{{(99|10[0-5])[0-9][0-9]$}}
extern "C" __attribute__((noinline)) void backwards(const Set &keys) {
  for (auto at = keys.end(); at != keys.begin(); --at)
    steps = 1;
}

// Every node, and perhaps the list's head.
// CHECK-DAG: reverse,{{1000[0-2]$}}
extern "C" __attribute__((noinline)) void reverse(std::list<int, Spaced<int>> &items) {
  items.reverse();
}

int main() {
  Set keys;
  for (int key = 0; key < Count; key++)
    keys.insert(key * 7919 % Count);
  std::list<int, Spaced<int>> items(Count);
  forwards(keys);
  backwards(keys);
  reverse(items);
  // The models of rebalancing follow every shape of tree without a fault.
  for (int key = 0; key < Count; key++)
    keys.erase(key * 6007 % Count);
  return !keys.empty();
}
