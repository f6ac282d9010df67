// The trace and the order of sites, in a file for each thread.
// RUN: %cc -g -O0 -pthread %s -o %t && %run MEMPROF_ANALYSES=trace,order %t > %t.addresses
// RUN: cat %t.addresses %t.out/trace.1 %t.out/trace.sites | FileCheck %s --check-prefix=TRACE
// RUN: FileCheck %s --check-prefix=ORDER --match-full-lines < %t.out/order.1
// RUN: diff %t.out/order.sites %t.out/trace.sites
// RUN: %run MEMPROF_ANALYSES=trace MEMPROF_TRACE_NODES=1 %t
// RUN: FileCheck %s --check-prefix=NODES < %t.out/trace.1
// clang-format off
#include <pthread.h>
#include <stdio.h>

long from[3];
int to[3];
char done;

static void *work(void *unused) {
  for (int i = 0; i < 3; i++)
    to[i] = (int)from[i];
  done = 1;
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
  printf("%lx %lx %lx\n", (long)from, (long)to, (long)&done);
  return 0;
}

// The main thread's queue is not emptied between the worker's three sites, so they are neighbours.
// TRACE:      [[#%x,FROM:]] [[#%x,TO:]] [[#%x,DONE:]]
// TRACE-NEXT: R8@[[#%x,LOAD:]] [[#FROM]]
// TRACE-NEXT: W4@[[#LOAD+1]] [[#TO]]
// TRACE-NEXT: R8@[[#LOAD]] [[#FROM+8]]
// TRACE-NEXT: W4@[[#LOAD+1]] [[#TO+4]]
// TRACE-NEXT: R8@[[#LOAD]] [[#FROM+16]]
// TRACE-NEXT: W4@[[#LOAD+1]] [[#TO+8]]
// TRACE-NEXT: W1@[[#LOAD+2]] [[#DONE]]
// TRACE-NEXT: site access file line column function variable
// TRACE:      [[#LOAD]] R {{.*}}listings.c 18 18 work from
// TRACE-NEXT: [[#LOAD+1]] W {{.*}}listings.c 18 11 work to
// TRACE-NEXT: [[#LOAD+2]] W {{.*}}listings.c 19 8 work done

// The last site continues the step of the third pair, so that pair is not one of the repeats.
// ORDER:      [[#%x,LOAD:]]: 2 by +1, 2 times
// ORDER-NEXT: [[#LOAD]]: 3 by +1

// The thread's root is node 1, work is 2 and its loop is 3.
// NODES-COUNT-6: {{^3 [RW][48]@}}
// NODES-NEXT:    {{^2 W1@}}
