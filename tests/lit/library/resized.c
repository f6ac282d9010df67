// Data that realloc carries over still links the iterations, whether or not the block moves. So
// does a file's position. A block that is freed and allocated again does not.
// RUN: %cc -O0 -g %s -o %t
// RUN: %run MEMPROF_ANALYSES=deps %t
// RUN: memprof report loops %t.out --format json | %python -c 'import json,sys; [print(r["function"], r["verdict"]) for r in json.load(sys.stdin)]' | sort | FileCheck %s
// CHECK:      fresh_blocks parallel
// CHECK-NEXT: in_place serial
// CHECK-NEXT: moving serial
// CHECK-NEXT: writing unknown
#include <stdio.h>
#include <stdlib.h>

void in_place(long *block) {
  for (int index = 0; index < 8; index++)
    ((long *)realloc(block, 1000))[index + 1] = block[index] + 1;
}

void moving(long *block) {
  for (int index = 0; index < 4; index++)
    block = realloc(block, (size_t)4096 << 3 * index);
}

void fresh_blocks(void) {
  for (int index = 0; index < 8; index++) {
    long *block = calloc(4, sizeof *block);
    block[1] += index;
    free(block);
  }
}

void writing(FILE *file) {
  for (int index = 0; index < 8; index++)
    fwrite(&"abcdefgh"[index], 1, 1, file);
}

int main(void) {
  in_place(calloc(1000, 1));
  moving(calloc(8, 1));
  fresh_blocks();
  writing(stdout);
}
