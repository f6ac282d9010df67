// What a constructor allocates is named after the object that it constructs.
// RUN: for flags in -O0 -O2; do %cxx $flags -g %s -o %t && %run %t \
// RUN:   && %table objects --columns name,kind,line,peak | FileCheck %s || exit 1; done
#include <map>
#include <memory>
#include <vector>

__attribute__((noinline)) static void use(const void *data) { __asm__ volatile("" : : "r"(data)); }

template <typename T> static T *allocate(size_t count) { return new T[count]; }

struct Grid {
  explicit Grid(size_t size) : cells(allocate<double>(size)), flags(size) {}
  std::unique_ptr<double[]> owned;
  double *cells;
  std::vector<int> flags;
};

struct Status {
  long codes[4];
};

static Status open_grid(Grid **result) {
  *result = new Grid(1);
  return {};
}

int main() {
  Grid *opened;
  // CHECK-DAG: opened,heap,[[@LINE+1]],40
  Status status = open_grid(&opened);
  use(&status);
  use(opened);

  // CHECK-DAG: before.cells,heap,[[@LINE+2]],80
  // CHECK-DAG: before.flags,heap,[[@LINE+1]],40
  Grid before(10);
  // CHECK-DAG: after.cells,heap,[[@LINE+1]],160
  Grid *after = new Grid(20);
  use(&before);
  use(after);

  std::map<int, std::vector<long>> lists;
  // CHECK-DAG: lists,heap,[[@LINE+1]],
  lists[1].resize(100);
  use(&lists);
}
