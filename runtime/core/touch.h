/* A touch is what one access in the source does to one object in one thread. The copies that
 * unrolling makes of a site are one touch, and so are all its contexts. An analysis that keeps
 * totals by touch starts its own record with a struct touch. */
#ifndef RUNTIME_CORE_TOUCH_H
#define RUNTIME_CORE_TOUCH_H

#include "runtime/core/event.h"

struct touch {
  uint32_t object;
  const struct use *use; /* the first of those that it stands for */
  struct touch *next;
};

/* One analysis's touches in one thread. Zero-initialise it. None is ever freed or moved. */
struct touches {
  struct touch *newest;
  struct map by_site, by_source;
  struct arena arena;
};

struct touch *touch_look_up(struct touches *touches, const struct event *access, size_t size);

/* The record, of `size` bytes, for an access; NULL without memory. `latest` is a word of the
 * analysis's state in the access's use. */
static inline void *touch_of(struct touches *touches, struct touch **latest,
                             const struct event *access, size_t size) {
  if (__builtin_expect(!*latest || (*latest)->object != access->object, 0))
    *latest = touch_look_up(touches, access, size);
  return *latest;
}

/* The innermost loop around it in its function, or MPROF_NONE. */
static inline uint32_t use_loop(const struct use *use) {
  return use->frame->function->blocks[use->site->block].loop;
}

/* Bytes [offset, offset + size) of a line, as a bit for each unit of 1 << unit_shift bytes. */
static inline uint64_t unit_mask(uint64_t offset, uint64_t size, unsigned unit_shift) {
  return (UINT64_C(2) << ((offset + size - 1) >> unit_shift)) -
         (UINT64_C(1) << (offset >> unit_shift));
}

/* The unit with which a line's mask fits in a word. */
static inline unsigned unit_shift_for(unsigned line_shift) {
  return line_shift > 6 ? line_shift - 6 : 0;
}

#endif
