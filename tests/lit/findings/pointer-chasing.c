// RUN: %cc -O2 -g %s -o %t && %findings | FileCheck %s
// RUN: %cc -O2 -g %s -o %t -DFIXED && %findings | FileCheck %s --check-prefix=FIXED
// FIXED-NOT: Pointer chasing
#include <stdio.h>
#include <stdlib.h>

enum { NODES = 1 << 14, WALKS = 4 };

struct tree {
  long weight;
  struct tree *left, *right;
};

static struct tree *spare[NODES];
static unsigned taken;

// Builds in the order in which weigh walks.
static struct tree *build(int size) {
  if (!size)
    return NULL;
#ifdef FIXED
  struct tree *root = spare[taken++];
#else
  unsigned turn = taken++;
  struct tree *root = spare[turn * (turn + 1) / 2 % NODES]; // a permutation
#endif
  root->weight = size;
  root->left = build(size / 2);
  root->right = build(size - 1 - size / 2);
  return root;
}

// CHECK:      1. Pointer chasing
// CHECK-NEXT: pointer-chasing.c:[[@LINE+3]] in weigh
// CHECK-NEXT: data  spare{{.*}} 16,384 blocks of up to 24 B
__attribute__((noinline)) long weigh(const struct tree *tree) {
  return tree ? tree->weight + weigh(tree->left) + weigh(tree->right) : 0;
}

int main(void) {
  for (int i = 0; i < NODES; i++)
    spare[i] = malloc(sizeof(struct tree));
  struct tree *root = build(NODES);
  for (int walk = 0; walk < WALKS; walk++)
    printf("%ld\n", weigh(root));
}
