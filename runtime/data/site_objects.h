/* A site_object stands for what one access in the source does to one object in one thread. The
 * copies that unrolling makes of a site share one, and so do all its contexts. An analysis that
 * keeps totals in this way starts its own record with a struct site_object. */
#ifndef RUNTIME_DATA_SITE_OBJECTS_H
#define RUNTIME_DATA_SITE_OBJECTS_H

#include "runtime/events/event.h"

struct site_object {
  uint32_t object;
  const struct frame_site *site; /* the first of those that it stands for */
  struct site_object *next;
};

/* One analysis's records in one thread. Zero-initialise it. None is ever freed or moved. */
struct site_objects {
  struct site_object *newest;
  struct map by_site, by_source;
  struct arena arena;
};

/* Equal for the sites that stand for one access in the source. */
static inline struct map_key source_key(const struct function *function,
                                        const struct mprof_site *site) {
  uint64_t role =
      hash_mix(hash_mix(hash_mix(1, site->kind), site->field), function->blocks[site->block].loop);
  return (struct map_key){(uintptr_t)&function->places[site->place], role};
}

struct site_object *site_object_look_up(struct site_objects *site_objects,
                                        const struct event *access, size_t size);

/* The record, of `size` bytes, for an access; NULL without memory. `latest` is a word of the
 * analysis's state in the access's frame_site. */
static inline void *site_object_of(struct site_objects *site_objects, struct site_object **latest,
                                   const struct event *access, size_t size) {
  if (__builtin_expect(!*latest || (*latest)->object != access->object, 0))
    *latest = site_object_look_up(site_objects, access, size);
  return *latest;
}

/* Bytes [offset, offset + size) of a line, as a bit for each unit of 1 << unit_shift bytes. */
static inline uint64_t unit_mask(uint64_t offset, uint64_t size, unsigned unit_shift) {
  return (UINT64_C(2) << ((offset + size - 1) >> unit_shift)) -
         (UINT64_C(1) << (offset >> unit_shift));
}

static inline uint64_t units_in(uint64_t mask) {
  return mask == UINT64_MAX ? 64 : (uint64_t)__builtin_popcountll(mask);
}

/* The unit with which a line's mask fits in a word. */
static inline unsigned unit_shift_for(unsigned line_shift) {
  return line_shift > 6 ? line_shift - 6 : 0;
}

/* The part of some bytes that lies in one line of the first data level. */
struct line_piece {
  uint64_t address, end;
  uint64_t line, units; /* its number, and a bit for each unit that the piece covers */
};

/* The first piece of the bytes [address, end), which is empty if they are. */
static inline struct line_piece line_piece_of(uint64_t address, uint64_t end) {
  unsigned shift = (unsigned)__builtin_ctzll(settings.line_size);
  uint64_t offset = address & (settings.line_size - 1),
           size = min_u64(end - address, settings.line_size - offset);
  return (struct line_piece){address, address + size, address >> shift,
                             size ? unit_mask(offset, size, unit_shift_for(shift)) : 0};
}

#define FOR_EACH_LINE_PIECE(piece, first, size)                                                    \
  for (struct line_piece piece = line_piece_of(first, (first) + (size)); piece.units;              \
       piece = line_piece_of(piece.end, (first) + (size)))

#endif
