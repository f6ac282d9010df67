// RUN: %cc -O1 -g %s -o %t && %run %t
// RUN: %table causes --columns level,object,cold,capacity,conflict,bytes_fetched,bytes_used \
// RUN:   | FileCheck %s
// RUN: %table evictions --columns level,object,by_object,capacity,conflict \
// RUN:   | FileCheck %s --check-prefix=BY
// D1 has 64 sets of 8 lines, and LL holds everything.
#define OBJECT(name, bytes) _Alignas(4096) volatile long name[(bytes) / sizeof(long)]

OBJECT(large, 65536);
OBJECT(rows, 9 * 4096);
OBJECT(victim, 64);
OBJECT(intruder, 8 * 4096);

__attribute__((noinline)) void visit(volatile long *cells, int count, int step) {
#pragma nounroll
  for (int index = 0; index < count; index++)
    cells[index * step];
}

int main(void) {
  // 1,024 lines, twice, of which every other word is read.
  // CHECK-DAG: D1,large,1024,1024,0,131072,65536
  // CHECK-DAG: LL,large,1024,0,0,65536,32768
  // BY-DAG:    D1,large,large,1024,0
  for (int pass = 0; pass < 2; pass++)
    visit(large, 4096, 2);

  // One word of nine lines in one set, ten times.
  // CHECK-DAG: D1,rows,9,0,81,5760,720
  // BY-DAG:    D1,rows,rows,0,81
  for (int pass = 0; pass < 10; pass++)
    visit(rows, 9, 512);

  // Eight lines of another array push one out of its set, five times.
  // CHECK-DAG: D1,victim,1,0,5,384,48
  // BY-DAG:    D1,victim,intruder,0,5
  for (int pass = 0; pass < 6; pass++) {
    visit(victim, 1, 1);
    visit(intruder, 8, 512);
  }
}
