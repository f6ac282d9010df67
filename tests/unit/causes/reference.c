#include "tests/unit/causes/reference.h"

static uint64_t *stamp(struct reference *level, unsigned line, bool is_real) {
  return is_real ? &level->lines[line].in_real : &level->lines[line].in_ideal;
}

/* Evicts the oldest line of a full set, and returns it. The ideal cache is a single set. */
static uint64_t make_room(struct reference *level, unsigned line, bool is_real) {
  uint64_t sets = is_real ? geometry_sets(&level->geometry) : 1;
  uint64_t held = 0, oldest = NO_LINE;
  for (unsigned other = line % sets; other < REFERENCE_LINES; other += sets) {
    uint64_t used_at = *stamp(level, other, is_real);
    held += used_at != 0;
    if (used_at && (oldest == NO_LINE || used_at < *stamp(level, oldest, is_real)))
      oldest = other;
  }
  if (held < level->geometry.size / level->geometry.line / sets)
    return NO_LINE;
  *stamp(level, oldest, is_real) = 0;
  return oldest;
}

static struct fill fetch(struct reference *level, unsigned number, unsigned site) {
  uint64_t size = level->geometry.line, victim = make_room(level, number, true);
  if (victim != NO_LINE)
    level->lines[victim].evictor = site;
  struct reference_line *line = &level->lines[number];
  *line =
      (struct reference_line){.in_ideal = line->in_ideal, .was_ever_held = true, .fetcher = site};
  level->sites[site].bytes_fetched += size;
  return (struct fill){.line = number * size,
                       .evicted = victim == NO_LINE ? victim : victim * size};
}

static void site_bytes(struct reference *level, unsigned number, struct request request) {
  struct reference_line *line = &level->lines[number];
  for (unsigned at = request.address; at < request.address + request.size; at++) {
    if (at / level->geometry.line != number)
      continue;
    level->sites[line->fetcher].bytes_used += !line->is_used[at % level->geometry.line];
    line->is_used[at % level->geometry.line] = true;
  }
}

bool reference_access(struct reference *level, struct request request, struct fill **fills) {
  bool allocates = !request.is_store || level->geometry.write_allocate;
  bool misses = false, misses_ideal = false, is_cold = false;
  unsigned evictor = NOBODY, last = (request.address + request.size - 1) / level->geometry.line;
  for (unsigned number = request.address / level->geometry.line; number <= last; number++) {
    struct reference_line *line = &level->lines[number];
    is_cold |= !line->was_ever_held;
    misses |= !line->in_real;
    misses_ideal |= !line->in_ideal;
    if (!line->in_real && line->was_ever_held)
      evictor = line->evictor;
    if (!line->in_ideal && allocates)
      make_room(level, number, false);
    if (line->in_ideal || allocates)
      line->in_ideal = ++level->now;
    if (!line->in_real && allocates)
      *(*fills)++ = fetch(level, number, request.site);
    if (line->in_real || allocates) {
      line->in_real = ++level->now;
      site_bytes(level, number, request);
    }
  }
  struct expected *site = &level->sites[request.site];
  site->cold += misses && is_cold;
  site->capacity += misses && !is_cold && misses_ideal;
  site->conflict += misses && !misses_ideal;
  site->evicted_by[evictor] += misses && !is_cold;
  return misses;
}
