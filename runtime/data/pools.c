#include "runtime/data/pools.h"

#include "runtime/data/guard.h"
#include "runtime/data/names.h"

static struct lock lock;
static struct map parts; /* by site and pool: a header's size, then an object's number */

/* Bytes that are read as bytes are just a buffer, but nothing is ever read as void. */
static bool tells_parts_apart(const struct mprof_site *access, uint32_t storage) {
  return access->structure ||
         (access->variable && (storage == MPROF_STORAGE_VOID || access->flags & MPROF_SITE_TYPED));
}

static struct part find_part(const struct frame_site *site, uint32_t pool) {
  if (!pool)
    return (struct part){.object = name_by_access(site)};
  uint32_t storage = data_object(pool).storage;
  if (!tells_parts_apart(site->info, storage))
    return (struct part){pool, pool, 0};
  return (struct part){pool, name_part(pool, site),
                       storage > MPROF_STORAGE_BYTES ? storage - MPROF_STORAGE_BYTES : 0};
}

struct part part_reached(const struct frame_site *site, uint32_t pool) {
  struct map_key key = {site->site_number, pool};
  guard_acquire(&lock);
  struct map_entry *entry = map_find(&parts, key);
  struct part part = entry ? (struct part){pool, (uint32_t)entry->number, entry->number >> 32}
                           : find_part(site, pool);
  if (!entry && (entry = map_insert(&parts, key)))
    entry->number = (uint64_t)part.header << 32 | part.object;
  guard_release(&lock);
  return part;
}
