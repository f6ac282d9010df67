// Allocations and system calls are charged to the calling line. Preloading adds those of a library
// that was not rebuilt, and changes nothing else.
// RUN: %clangxx -O1 -fno-builtin -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %cxx -O1 -g -fno-builtin %s %t.so -o %t
// RUN: %run MEMPROF_ANALYSES=allocs,syscalls %t
// RUN: %costs %t.out allocCount allocSize sysCount --by line | FileCheck %s --check-prefixes=CHECK,ALONE
// RUN: %run MEMPROF_ANALYSES=allocs,syscalls LD_PRELOAD=%runtime %t
// RUN: %costs %t.out allocCount allocSize sysCount --by line | FileCheck %s --check-prefixes=CHECK,PRELOADED
// RUN: %costs %t.out sysTime | FileCheck %s --check-prefix=TIME
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memprof/memprof.h>
#include <new>
#include <sys/mman.h>
#include <unistd.h>

void library_work();

#ifdef LIBRARY
static void *volatile kept;

void library_work() {
  kept = malloc(100);
  kept = new char[20];
  kept = mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  close(-1);
}
#else
static void *volatile block;
static void *(*volatile allocate)(size_t) = malloc;

// A sleep of 20 ms takes at least 20000000 ns.
// TIME: nap() sysTime={{([2-9][0-9]{7}|[0-9]{9,})}}
__attribute__((noinline)) void nap() { usleep(20000); }

int main() {
  // None of this is counted.
  library_work();
  block = malloc(1);
  memprof_reset();
  memprof_stop();
  library_work();
  block = malloc(1);
  memprof_start();

  // CHECK: cpp:[[#@LINE+2]] allocCount=10 allocSize=450 sysCount=0
  for (int size = 0; size < 100; size += 10)
    block = malloc(size);
  // CHECK: cpp:[[#@LINE+1]] allocCount=1 allocSize=5000 sysCount=0
  block = realloc(block, 5000);
  // CHECK: cpp:[[#@LINE+1]] allocCount=1 allocSize=4000 sysCount=0
  block = realloc(block, 4000);
  // CHECK: cpp:[[#@LINE+1]] allocCount=0 allocSize=0 sysCount=0
  free(block);
  // CHECK: cpp:[[#@LINE+1]] allocCount=0 allocSize=0 sysCount=0
  block = malloc(SIZE_MAX);
  // CHECK: cpp:[[#@LINE+1]] allocCount=1 allocSize=12 sysCount=0
  block = calloc(3, 4);
  // CHECK: cpp:[[#@LINE+1]] allocCount=1 allocSize=77 sysCount=0
  block = allocate(77);
  // CHECK: cpp:[[#@LINE+1]] allocCount=1 allocSize=6 sysCount=0
  block = strdup("hello");
  // CHECK: cpp:[[#@LINE+1]] allocCount=1 allocSize=40 sysCount=0
  block = new int[10];
  // CHECK: cpp:[[#@LINE+1]] allocCount=1 allocSize=8 sysCount=0
  block = new (std::nothrow) long;
  // CHECK: cpp:[[#@LINE+1]] allocCount=1 allocSize=128 sysCount=0
  block = aligned_alloc(64, 128);
  // CHECK: cpp:[[#@LINE+1]] allocCount=1 allocSize=8192 sysCount=1
  block = mmap(nullptr, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  // CHECK: cpp:[[#@LINE+1]] allocCount=0 allocSize=0 sysCount=1
  munmap(block, 8192);
  // CHECK: cpp:[[#@LINE+2]] allocCount=0 allocSize=0 sysCount=7
  for (int round = 0; round < 7; round++)
    close(-1);
  // ALONE: cpp:[[#@LINE+2]] allocCount=0 allocSize=0 sysCount=0
  // PRELOADED: cpp:[[#@LINE+1]] allocCount=3 allocSize=4216 sysCount=2
  library_work();
  nap();
}
#endif
