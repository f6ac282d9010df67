// The tree: contexts, trips, recursion, bytes and flops.
// RUN: %cc -g -O0 %s -o %t && %run MEMPROF_ANALYSES=calls %t
// RUN: %memprof report tree %t.out -f csv \
// RUN:   --columns depth,kind,function,recursive,entries,trips_min,trips_mean,trips_max | FileCheck %s
// RUN: %memprof report tree %t.out -f csv \
// RUN:   --columns function,kind,bytesRead,inclusive_bytesRead,inclusive_bytesWritten,inclusive_flops,inclusive_bytes_per_flop \
// RUN:   | FileCheck %s --check-prefix=COSTS
// RUN: %run MEMPROF_ANALYSES=calls MEMPROF_CYCLES=1 %t
// RUN: %memprof report tree %t.out | FileCheck %s --check-prefix=CYCLES
// clang-format off

double x[100], y[100];

void axpy(int size) {
  for (int i = 0; i < size; i++)
    y[i] = 2 * x[i] + y[i];
}

void triangle(void) {
  for (int size = 10; size <= 90; size += 10)
    axpy(size);
}

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int main(void) {
  triangle();
  axpy(100);
  return fibonacci(6) != 8;
}

// axpy has a node in each context. Within the triangle it makes 10, 20, ... 90 trips.
// CHECK:      1,function,main,false,1,,,
// CHECK-NEXT: 2,function,triangle,false,1,,,
// CHECK-NEXT: 3,loop,triangle,false,1,9,9.0,9
// CHECK-NEXT: 4,function,axpy,false,9,,,
// CHECK-NEXT: 5,loop,axpy,false,9,10,50.0,90
// CHECK-NEXT: 2,function,axpy,false,1,,,
// CHECK-NEXT: 3,loop,axpy,false,1,100,100.0,100
// fibonacci(n) makes 2 fibonacci(n + 1) - 1 calls, all folded onto one node.
// CHECK-NEXT: 2,function,fibonacci,true,25,,,
// CHECK-NOT:  fibonacci

// A trip reads 16 bytes, writes 8 and makes 2 flops: 12 bytes a flop. The triangle makes 450.
// COSTS: main,function,0,8800,4400,1100,12.0
// COSTS: triangle,function,0,7200,3600,900,12.0
// COSTS: axpy,loop,7200,7200,3600,900,12.0
// COSTS: axpy,loop,1600,1600,800,200,12.0

// CYCLES: cycles (with our overhead)
// CYCLES: {{[1-9][0-9,]+ +25 +yes +fibonacci}}
