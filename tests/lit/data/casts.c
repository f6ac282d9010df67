// One pointer is cast to two structs, by a tag. No Config exists, so none may have accesses.
// RUN: for level in -O0 -O2; do %cc $level -g %s -o %t && %run %t \
// RUN:   && %table fields --columns object,type,name,Dr \
// RUN:   | FileCheck %s --implicit-check-not=Config --implicit-check-not=Job || exit 1; done
#include <stdlib.h>

struct Head {
  int tag;
};
struct Config {
  long alpha, beta;
};
struct Cell {
  long key, value;
};
struct Job {
  int tag;
  struct Config *config;
};
struct Map {
  int tag;
  struct Cell *cells;
};

static long weigh(struct Job *job, int index) { return job->config->alpha * index; }
static long look_up(struct Map *map, int index) {
  return map->cells[index].value + map->cells->key;
}

__attribute__((noinline)) long visit(struct Head *head, int index) {
  switch (head->tag) {
  case 1:
    return weigh((struct Job *)head, index);
  case 2:
    return look_up((struct Map *)head, index);
  }
  return 0;
}

// No variable has the type that this reads.
__attribute__((noinline)) long second_key(struct Head *head) {
  return ((struct Map *)head)->cells[1].key + ((struct Cell *)(head + 4))->value;
}

// CHECK-DAG: map->cells,Cell,value,1000
// CHECK-DAG: {{^}}map,Cell,value,1{{$}}
int main(void) {
  struct Map *map = calloc(1, sizeof *map + sizeof(struct Cell));
  map->tag = 2;
  map->cells = calloc(1000, sizeof *map->cells);
  long sum = 0;
  for (int index = 0; index < 1000; index++)
    sum += visit((struct Head *)map, index);
  return (int)(sum + second_key((struct Head *)map));
}
