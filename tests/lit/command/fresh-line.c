// RUN: %cc -g %s -o %t && env MEMPROF_ANALYSES=all %run %t 2> %t.screen
// RUN: FileCheck %s --match-full-lines < %t.screen
// CHECK:      working...
// CHECK-NEXT: memprof: {{.*}}
#include <stdio.h>

int main(void) { fputs("working...", stderr); }
