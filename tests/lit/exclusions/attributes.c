// A function that is left out stays so even where it would be inlined, and its callees are still
// seen.
// RUN: export MEMPROF_SPILLS=0
// RUN: %each_level %cc
// RUN: env LEVELS=2 MEMPROF_VIEW=source %each_level %cc
// RUN: FileCheck %s --check-prefix=PROFILE < %t.out/profile.json
// PROFILE: annotated
static volatile long cell;

__attribute__((noinline)) static void seen(void) { cell = 1; }

__attribute__((annotate("no_memprof"))) static void annotated(void) {
  cell = 2;
  seen();
}

__attribute__((disable_sanitizer_instrumentation)) static void disabled(void) { cell = 3; }

__attribute__((annotate("for another tool"), noinline)) static void other(void) { cell = 4; }

int main(void) {
  annotated();
  disabled();
  other();
  return cell != 4;
}

// CHECK-NOT: {{.+}}
// CHECK: main Dr=1 Dw=0
// CHECK-NEXT: other Dr=0 Dw=1
// CHECK-NEXT: seen Dr=0 Dw=1
// CHECK-NEXT: main -> other calls=1 Dr=0 Dw=1
// CHECK-NEXT: main -> seen calls=1 Dr=0 Dw=1
