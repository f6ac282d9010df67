// The fields of a base class cannot move, so the advice orders only the struct's own.
// RUN: %cxx -O2 -g %s -o %t
// RUN: %define_fixes
// RUN: fixes padded | FileCheck %s
// CHECK: struct-padding:{{[0-9]+}} readings reorder-fields fields=value,time,valid,unit size=32
struct Named {
  long id;
};
struct Reading : Named {
  char valid;
  double value;
  char unit;
  long time;
};

enum { COUNT = 20000 };
Reading readings[COUNT];
static volatile long sink;

int main() {
  for (int round = 0; round < 8; round++)
    for (volatile Reading *each = readings; each < readings + COUNT; each++)
      sink = each->id + each->valid + (each->value > 1) + each->unit + each->time;
}
