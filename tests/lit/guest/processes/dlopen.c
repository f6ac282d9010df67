// A library that is loaded and unloaded again and again adds up, whether or not its host is
// instrumented. In a plain host, the runtime outlives the library that brought it in.
// RUN: %cc %guest_flags -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %cc %guest_flags %s -o %t
// RUN: %clang %guest_flags %s -o %t.plain
// RUN: %observe %all %t %t.so | FileCheck %s
// RUN: %observe %t.plain %t.so | FileCheck %s
// RUN: %observe %all %preloaded %t.plain %t.so | FileCheck %s
// 20 times 1 + 10 + 100.
// CHECK:      status 0
// CHECK-NEXT: out: exited with status 0; work 2220
// CHECK-NEXT: profiles 1
#include "work.h"

#include <dlfcn.h>

#ifdef LIBRARY
static int calls;

__attribute__((constructor)) static void on_load(void) { work(1); }
__attribute__((destructor)) static void on_unload(void) { work(10); }

int entry(void) {
  work(100);
  return ++calls;
}
#else
int main(int argc, char **argv) {
  for (int round = 0; round < 20; round++) {
    REQUIRE(!dlerror());
    void *library = dlopen(argv[1], RTLD_NOW);
    REQUIRE(library && ((int (*)(void))dlsym(library, "entry"))() == 1);
    dlclose(library);
  }
}
#endif
