// Plain code, built by gcc, calls instrumented code and is called by it. A function that is called
// back belongs to the nearest instrumented caller.
// RUN: gcc -O2 -DPLAIN -c %s -o %t.o
// RUN: %each_level %cc %t.o
// RUN: FileCheck %s --check-prefix=UNSEEN < %t.out/summary.txt
// UNSEEN: repeat
void repeat(void (*callback)(int), int count);
void outer(void);

#ifdef PLAIN
volatile long unseen;

void repeat(void (*callback)(int), int count) {
  for (int i = 0; i < count; i++) {
    unseen++;
    callback(i);
  }
}

int main(void) {
  outer();
  outer();
  return unseen != 60;
}
#else
static volatile long cells[20];

static void store(int i) { cells[i] = i; }
static void load(int i) { (void)cells[i]; }

void outer(void) {
  repeat(store, 10);
  repeat(load, 20);
  cells[0] = 0;
}
#endif

// CHECK: load Dr=40 Dw=0
// CHECK-NEXT: outer Dr=0 Dw=2
// CHECK-NEXT: store Dr=0 Dw=20
// CHECK-NEXT: outer -> load calls=40 Dr=40 Dw=0
// CHECK-NEXT: outer -> store calls=20 Dr=0 Dw=20
