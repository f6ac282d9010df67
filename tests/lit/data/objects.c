// RUN: for level in -O0 -O2; do %cc $level -g %s -o %t && %run %t \
// RUN:   && %table objects --columns name,kind,line,size,blocks,allocated,peak,Dr,Dw \
// RUN:   | FileCheck %s \
// RUN:   && %table fields --columns object,type,name,offset,size,Dr,Dw \
// RUN:   | FileCheck %s --check-prefix=FIELD \
// RUN:   || exit 1; done
#include <stdlib.h>

__attribute__((noinline)) static void write_to(volatile long *cells, int count) {
  for (int index = 0; index < count; index++)
    cells[index] = index;
}

// CHECK-DAG: table,global,[[@LINE+1]],80,1,80,80,0,10
long table[10];

struct point {
  volatile int x, y;
  char label[24];
};

// FIELD-DAG: points,point,x,0,4,5,0
// FIELD-DAG: points,point,y,4,4,0,5
// FIELD-DAG: points,point,label,8,24,0,0
struct point points[5];

__attribute__((noinline)) static void *allocate(size_t size) { return malloc(size); }

int main(void) {
  write_to(table, 10);
  for (int index = 0; index < 5; index++)
    points[index].y = points[index].x;

  // CHECK-DAG: local,stack,[[@LINE+1]],56,1,56,56,0,7
  long local[7];
  write_to(local, 7);

  // The blocks of a site are one object.
  for (int count = 1; count <= 3; count++) {
    // CHECK-DAG: row,heap,[[@LINE+1]],24,3,48,24,0,6
    long *row = malloc(count * sizeof *row);
    write_to(row, count);
    free(row);
  }

  // It takes the address of those, and its name from the wrapper's caller.
  // CHECK-DAG: wrapped,heap,[[@LINE+1]],16,1,16,16,0,2
  long *wrapped = allocate(2 * sizeof *wrapped);
  write_to(wrapped, 2);

  // CHECK-DAG: objects.c:[[@LINE+1]],heap,[[@LINE+1]],32,1,32,32,0,4
  write_to(aligned_alloc(32, 32), 4);
}
