// Raw storage is split by the struct, or else the pointer, through which it is reached.
// RUN: for flags in -O0 -O2; do %cxx $flags -g %s -o %t && %run %t \
// RUN:   && %table objects --columns name,kind,pool,Dr,Dw | FileCheck %s || exit 1; done
#include <cstdlib>
#include <cstring>

enum { BLOCK = 4096 };

struct Order {
  volatile long quantity;
};
struct Customer {
  volatile long id, rank;
};

class Arena {
public:
  void *get(size_t size) {
    if (size > left) {
      char *block = new char[BLOCK];
      next = block;
      left = BLOCK;
    }
    left -= size;
    next += size;
    return next - size;
  }

private:
  char *next = nullptr;
  size_t left = 0;
};

// The header is the pool's own.
struct Chunk {
  volatile size_t used;
  char bytes[];
};

alignas(Order) char reserve[BLOCK];

__attribute__((noinline)) void place(Order *order) { order->quantity = 1; }
__attribute__((noinline)) void enrol(Customer *customer) { customer->id = 1, customer->rank = 1; }
__attribute__((noinline)) void forget(Customer *customer, size_t bytes) {
  memset(static_cast<void *>(customer), 0, bytes);
}
__attribute__((noinline)) void count(volatile int *tally) { *tally = 1; }
__attribute__((noinline)) void spell(volatile char *letter) { *letter = 1; }

int main() {
  Arena arena;
  // CHECK-DAG: Order in Arena::next,heap,Arena::next,0,1000
  // CHECK-DAG: Customer in Arena::next,heap,Arena::next,0,2000
  for (int index = 0; index < 1000; index++) {
    place(static_cast<Order *>(arena.get(sizeof(Order))));
    enrol(static_cast<Customer *>(arena.get(sizeof(Customer))));
  }

  // CHECK-DAG: tally in workspace,other,workspace,0,1
  // CHECK-DAG: letter in workspace,other,workspace,0,1
  void *workspace = malloc(BLOCK);
  count(static_cast<int *>(workspace));
  spell(static_cast<char *>(workspace) + 64);

  // CHECK-DAG: {{^}}chunk,heap,,0,1
  // CHECK-DAG: Order in chunk,heap,chunk,0,1
  // CHECK-DAG: Customer in chunk,heap,chunk,0,1
  auto *chunk = static_cast<Chunk *>(malloc(sizeof(Chunk) + BLOCK));
  chunk->used = 0;
  place(reinterpret_cast<Order *>(chunk->bytes));
  forget(reinterpret_cast<Customer *>(chunk->bytes + 8), 1);

  // Bytes that are used as bytes are only a buffer.
  // CHECK-DAG: {{^}}reserve,global,,0,1
  // CHECK-DAG: Customer in reserve,global,reserve,0,2
  spell(reserve + 100);
  enrol(reinterpret_cast<Customer *>(reserve));
}
