// RUN: %cc -O1 -fno-builtin -g %s -o %t && %run %t
// RUN: %memprof report heap %t.out --format csv --top 0 --columns \
// RUN:   object,blocks,allocated,peak,at_peak,at_end,read,written,never_read,never_written,never_used \
// RUN:   | FileCheck %s --implicit-check-not=mapped
// RUN: %memprof report heap-contexts %t.out --format csv --columns object,blocks,peak,callers \
// RUN:   | FileCheck %s --check-prefix=CONTEXT
// RUN: %memprof report heap %t.out --format json | %python %S/Inputs/lifetimes.py
#include <stdlib.h>
#include <sys/mman.h>

__attribute__((noinline)) static void write_bytes(volatile char *bytes, int count) {
  for (int index = 0; index < count; index++)
    bytes[index] = 1;
}

__attribute__((noinline)) static void read_bytes(const volatile char *bytes, int count) {
  for (int index = 0; index < count; index++)
    (void)bytes[index];
}

__attribute__((noinline)) static void work(int size) {
  char *scratch = malloc(size);
  write_bytes(scratch, size);
  free(scratch);
}

int main(void) {
  // Bytes 0 to 599 are written, and 500 to 699 read twice.
  // CHECK-DAG: kept,1,1000,1000,1000,1000,400,600,800,400,300
  char *kept = malloc(1000);
  write_bytes(kept, 600);
  read_bytes(kept + 500, 200);
  read_bytes(kept + 500, 200);

  // The heap is largest while this is live. Clearing it is no use of it.
  // CHECK-DAG: cleared,1,9000,9000,9000,0,10,0,8990,9000,8990
  char *cleared = calloc(90, 100);
  read_bytes(cleared, 10);
  free(cleared);

  // CHECK-DAG: scratch,11,600,100,0,0,0,600,600,0,0
  // CONTEXT-DAG: scratch,10,50,main totals.c:[[@LINE+2]]
  for (int round = 0; round < 10; round++)
    work(50);
  // CONTEXT-DAG: scratch,1,100,main totals.c:[[@LINE+1]]
  work(100);

  // Whether or not it moves, the 40 bytes of the old block are copied to the new.
  // CHECK-DAG: small,1,40,40,0,0,40,8,0,32,0
  char *small = malloc(40);
  write_bytes(small, 8);
  // CHECK-DAG: grown,1,400,400,0,0,0,40,400,360,360
  char *grown = realloc(small, 400);
  free(grown);

  // CHECK-DAG: empty,1,0,0,0,0,0,0,0,0,0
  char *empty = malloc(0);
  free(empty);

  char *mapped = mmap(NULL, 1 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  write_bytes(mapped, 1);
}
