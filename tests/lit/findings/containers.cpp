// Each kind of finding in C++, where the accesses and allocations lie within the library.
// RUN: %cxx -std=c++17 -O3 -g -pthread %s -o %t
// RUN: first() { %run %t "$@" && %memprof report findings %t.out | tr -s '\n ' ' '; echo; }
// RUN: for fault in columns tracks records counters list stages pages; do first $fault; done \
// RUN:   | FileCheck %s
// RUN: for fault in columns tracks records counters list stages pages; do first $fault fixed; done \
// RUN:   | grep -c 'No findings' | grep -x 7
#include <algorithm>
#include <atomic>
#include <cstring>
#include <forward_list>
#include <pthread.h>
#include <vector>

static volatile long sink;

[[gnu::noinline]] static void columns(bool fixed) {
  std::vector<std::vector<long>> grid(1000, std::vector<long>(100, 1));
  long total = 0;
  if (fixed) {
    for (const auto &row : grid)
      for (long cell : row)
        total += cell;
  } else {
    // CHECK: 1. Loops in the wrong order {{.*}}:[[@LINE+4]] in columns(bool) data grid,
    // CHECK-SAME: swap the loops at lines [[@LINE+1]] and [[@LINE+2]]
    for (size_t column = 0; column < grid[0].size(); column++)
      for (size_t row = 0; row < grid.size(); row++)
        total += grid[row][column];
  }
  sink = total;
}

template <int Length> [[gnu::noinline]] static void tracks() {
  struct Track {
    double samples[Length];
  };
  std::vector<Track> tape(24);
  for (int pass = 0; pass < 8; pass++) {
    for (int time = 0; time < 512; time++) {
      double mixed = 0;
      // CHECK-NEXT: 1. Lines that compete {{.*}}:[[@LINE+3]] in {{.*}} data tape,
      // CHECK-SAME: by 64 B, from 4,096 B to 4,160 B
      for (const Track &track : tape)
        mixed += track.samples[time];
      sink = mixed;
    }
  }
}

template <int Notes> [[gnu::noinline]] static void records() {
  struct Order {
    bool open;
    char notes[Notes];
  };
  std::vector<Order> orders(8000);
  for (int pass = 0; pass < 12; pass++) {
    orders[pass].open = true;
    // CHECK-NEXT: 1. Unused fields {{.*}}:[[@LINE+2]] in {{.*}} data orders,
    // CHECK-SAME: split open off into a separate array, away from notes
    sink = std::count_if(orders.begin(), orders.end(), [](auto &order) { return order.open; });
  }
}

static void *count_up(void *counter) {
  // CHECK-NEXT: 1. False sharing {{.*}}:[[@LINE+3]] in count_up(void*) data tallies
  // CHECK-SAME: pad by 56 B
  for (int step = 0; step < 20000; step++)
    ++*static_cast<std::atomic<long> *>(counter);
  return nullptr;
}

[[gnu::noinline]] static void counters(bool fixed) {
  // A block is aligned to 16 bytes, so its first two elements are in one line.
  std::vector<std::atomic<long>> tallies(16);
  pthread_t other;
  pthread_create(&other, nullptr, count_up, &tallies[fixed ? 8 : 1]);
  count_up(&tallies[0]);
  pthread_join(other, nullptr);
}

[[gnu::noinline]] static void list(bool fixed) {
  std::forward_list<unsigned> values;
  for (unsigned count = 0; count < 12000; count++)
    values.push_front(fixed ? -count : count * 2654435761U);
  if (!fixed)
    values.sort();
  for (int pass = 0; pass < 16; pass++) {
    // CHECK-NEXT: 1. Pointer chasing {{.*}}:[[@LINE+1]] in list(bool) data values,
    sink = std::count(values.begin(), values.end(), sink);
  }
}

[[gnu::noinline]] static void amplify(float *begin, float *end) {
  // CHECK-NEXT: 1. Data evicted before its reuse {{.*}}:[[@LINE+1]] in {{.*}} data signal
  std::for_each(begin, end, [](float &sample) { sample = sample * 2 + 1; });
}

[[gnu::noinline]] static void stages(size_t block) {
  std::vector<float> signal(1 << 17);
  for (size_t at = 0; at < signal.size(); at += block)
    for (int stage = 0; stage < 8; stage++)
      amplify(&signal[at], &signal[at] + block);
}

template <int Payload> [[gnu::noinline]] static void pages() {
  struct Page {
    long uses;
    char payload[Payload];
  };
  // 400 lines fit in D1, but their pages are more than the first TLB's 64.
  std::vector<Page> pool(400);
  for (int pass = 0; pass < 1000; pass++) {
    // CHECK-NEXT: 1. More pages than the TLB holds {{.*}}:[[@LINE+2]] in {{.*}} data pool,
    for (Page &page : pool)
      page.uses++;
    sink = pool[pass % 400].uses;
  }
}

int main(int count, char **words) {
  bool fixed = count > 2;
  auto is = [&](const char *fault) { return std::strcmp(words[1], fault) == 0; };
  if (is("columns"))
    columns(fixed);
  if (is("tracks"))
    fixed ? tracks<520>() : tracks<512>();
  if (is("records"))
    fixed ? records<1>() : records<99>();
  if (is("counters"))
    counters(fixed);
  if (is("list"))
    list(fixed);
  if (is("stages"))
    stages(fixed ? 1 << 12 : 1 << 17);
  if (is("pages"))
    fixed ? pages<56>() : pages<4152>();
}
