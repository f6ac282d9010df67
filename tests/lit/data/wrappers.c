// Blocks are named by the first function that keeps them, however many wrappers were inlined.
// RUN: for flags in -O0 -O2 "-O2 -fno-inline"; do %cc $flags -g %s -o %t && %run %t \
// RUN:   && %table objects --columns name,kind,line,blocks,peak | FileCheck %s || exit 1; done
#include <stdlib.h>

struct header {
  struct header *next;
};
struct pair {
  struct header header;
  long first, second;
};
struct text {
  struct header header;
  char bytes[];
};
struct matrix {
  size_t rows;
  double *cells;
};

struct header *everything;
struct {
  long *slots;
} table;

__attribute__((noinline)) static void use(void *block) { __asm__ volatile("" : : "r"(block)); }

static void *checked(size_t size) {
  void *result = malloc(size);
  if (!result)
    abort();
  return result;
}

// It has a typed variable and keeps a list, but the size is its caller's.
static struct header *collectable(size_t size) {
  struct header *object = checked(size);
  object->next = everything;
  everything = object;
  return object;
}

// A constructor's blocks are one object, named after their type.
static struct pair *new_pair(void) {
  // CHECK-DAG: pair,heap,[[@LINE+1]],2,48
  struct header *object = collectable(sizeof(struct pair));
  struct pair *made = (struct pair *)object;
  made->first = 1;
  return made;
}

static struct text *new_text(size_t length) {
  // 8 + 10 and 8 + 20 bytes.
  // CHECK-DAG: text,heap,[[@LINE+1]],2,46
  struct text *made = (struct text *)collectable(sizeof(struct text) + length);
  return made;
}

static double *zeros(size_t count) {
  double *numbers = calloc(count, sizeof *numbers);
  return numbers;
}

static int allocate_into(size_t size, long **out) {
  long *block = checked(size);
  *out = block;
  return 0;
}

static struct matrix *new_matrix(size_t rows) {
  struct matrix *made = checked(sizeof *made);
  made->cells = zeros(rows * rows);
  return made;
}

int main(void) {
  use(new_pair());
  use(new_pair());
  use(new_text(10));
  use(new_text(20));

  // CHECK-DAG: speeds,heap,[[@LINE+1]],1,80
  double *speeds = zeros(10);
  // CHECK-DAG: masses,heap,[[@LINE+1]],1,160
  double *masses = zeros(20);
  use(speeds);
  use(masses);

  long *delivered;
  // CHECK-DAG: delivered,heap,[[@LINE+1]],1,40
  allocate_into(40, &delivered);
  use(delivered);

  // CHECK-DAG: left.cells,heap,[[@LINE+1]],1,32
  struct matrix *left = new_matrix(2);
  // CHECK-DAG: right.cells,heap,[[@LINE+1]],1,72
  struct matrix *right = new_matrix(3);
  use(left);
  use(right);

  // An array goes by the place that lasts. Only one of these is live at a time.
  for (size_t count = 1; count <= 3; count++) {
    // CHECK-DAG: table.slots,heap,[[@LINE+1]],3,24
    long *grown = realloc(table.slots, count * sizeof *grown);
    table.slots = grown;
    use(&table);
  }

  // Objects that share a name stay apart.
  {
    // CHECK-DAG: speeds,heap,[[@LINE+1]],1,8
    double *speeds = zeros(1);
    use(speeds);
  }
}
