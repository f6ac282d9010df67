// Boehm's collector was not rebuilt. Its handler parks each thread, whose stack it then scans, so a
// handler that ran on the runtime's stack would lose roots or crash.
// RUN: %cc %guest_flags %s -lgc -o %t
// RUN: %observe %t | FileCheck %s
// RUN: %observe %all %t | FileCheck %s
// RUN: %build/bin/memprof-cc %guest_flags -static %s -lgc -o %t
// RUN: %observe %t | FileCheck %s
// CHECK:      status 0
// 3 threads, 20 trees each, 4,095 nodes in a tree, and one read of each node's three fields.
// CHECK-NEXT: out: exited with status 0; work 737100
// CHECK-NOT:  note: events were not analysed
#define GC_THREADS
#include <gc.h>
#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 3, TREES = 20, DEPTH = 12 };

struct node {
  struct node *left, *right;
  long weight;
};

static struct node *grow(int depth) {
  if (!depth)
    return NULL;
  struct node *node = GC_MALLOC(sizeof *node);
  *node = (struct node){grow(depth - 1), grow(depth - 1), 1};
  return node;
}

__attribute__((noinline)) long work(volatile struct node *node) {
  return node ? node->weight + work(node->left) + work(node->right) : 0;
}

static void *run(void *unused) {
  for (int tree = 0; tree < TREES; tree++)
    if (work(grow(DEPTH)) != (1 << DEPTH) - 1)
      abort();
  return unused;
}

int main(void) {
  GC_INIT();
  pthread_t threads[THREADS];
  for (int index = 0; index < THREADS; index++)
    pthread_create(&threads[index], NULL, run, NULL);
  for (int index = 0; index < THREADS; index++)
    pthread_join(threads[index], NULL);
}
