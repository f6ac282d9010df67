/* The program's data, as its source names it. An object is a global, a stack variable, all the
 * blocks of one allocation site, or a part of a pool. The objects analysis notes each access's
 * object in event->object, a number that is the same in every thread and is never reused. */
#ifndef RUNTIME_DATA_OBJECTS_H
#define RUNTIME_DATA_OBJECTS_H

#include "runtime/collect/collect.h"

enum object_kind { OBJECT_OTHER, OBJECT_GLOBAL, OBJECT_HEAP, OBJECT_STACK };

/* The strings must last as long as the process. `function` may be empty. */
struct object {
  enum object_kind kind;
  uint32_t line;
  const char *name, *file, *function;
  uint64_t size;    /* if it is known in advance; equal objects keep the largest */
  uint32_t storage; /* an mprof_storage */
  uint32_t pool;    /* the object that it is a part of, or NO_OBJECT */
};

/* Data of which nothing is known. Other numbers are dense, from 1. */
enum { NO_OBJECT = 0 };

/* The number of an equal object, or a new one; NO_OBJECT without memory. Takes a lock. */
uint32_t data_add_object(struct object object);
/* Not for NO_OBJECT. Takes a lock. */
struct object data_object(uint32_t number);
/* The row of the objects table for a number, NO_OBJECT included. */
row_id collect_object(struct collector *collector, uint32_t number);

#endif
