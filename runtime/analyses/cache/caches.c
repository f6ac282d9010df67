#include "runtime/analyses/cache/caches.h"

#include "runtime/analyses/cache/newest.h"
#include "simulator/packed.h"

#include <string.h>

static bool start_code(struct code_cache *code, const struct geometry *geometry) {
  code->shape = shape_of(geometry);
  code->shape.set_size = code_set_size(&code->shape);
  code->sets = code->shape.sets ? pages_allocate(code->shape.sets * code->shape.set_size) : NULL;
  return code->sets || !code->shape.sets;
}

bool caches_start(struct caches *caches, const struct geometry geometries[LEVEL_COUNT],
                  const struct level_storage *last_level, struct caches_options options) {
  struct cache_level *levels = caches->levels;
  caches->next_request = caches->taken_request = caches->requests;
  caches->requests_end = caches->requests + REQUEST_QUEUE_SIZE;
  caches->listeners = pages_allocate(LISTENER_COUNT * sizeof *caches->listeners);
  if (!caches->listeners || !start_code(&caches->code, &geometries[LEVEL_I1]) ||
      !storage_start(&levels[DEPTH_FIRST].storage, &geometries[LEVEL_D1], false) ||
      !storage_start(&levels[DEPTH_L2].storage, &geometries[LEVEL_L2], false))
    return false;
  caches->class_mask = class_mask_of(data_shape(caches));
  levels[DEPTH_LL].storage = *last_level;
  levels[DEPTH_LL].prefetches = options.prefetches;
  bool has_short_requests = true;
  caches->takes_runs = !options.prefetches;
  for (enum level level = 0; level < LEVEL_COUNT; level++) {
    const struct geometry *geometry = &geometries[level];
    has_short_requests &= !geometry->size || geometry->line <= USUAL_LINE;
    if (geometry->size && level != LEVEL_I1)
      caches->takes_runs &= geometry->line == USUAL_LINE && geometry->write_allocate &&
                            geometry_sets(geometry) % SETS_IN_GROUP == 0;
  }
  struct cache_level *next = NULL;
  for (enum depth depth = DEPTH_COUNT; depth--;) {
    struct cache_level *level = &levels[depth];
    level->depth = depth;
    level->next = next;
    level->kernel = options.is_plain ? lru_take_portable : lru_best_kernel();
    level->turned_kernel = turned_vector_kernel(0);
    level->filled = options.filled;
    level->is_packed = !options.is_plain && has_short_requests && packed_suits(level);
    next = level->storage.sets ? level : next;
  }
  return true;
}

void caches_release(struct caches *caches) {
  pages_release(caches->code.sets, caches->code.shape.sets * caches->code.shape.set_size);
  pages_release(caches->listeners, LISTENER_COUNT * sizeof *caches->listeners);
  storage_release(&caches->levels[DEPTH_FIRST].storage);
  storage_release(&caches->levels[DEPTH_L2].storage);
  memset(caches, 0, offsetof(struct caches, sites));
}

void caches_take_until(struct caches *caches, struct request *end, bool is_contended) {
  level_run(&caches->levels[DEPTH_FIRST], caches->taken_request,
            (size_t)(end - caches->taken_request), is_contended);
  caches->taken_request = end;
}

void caches_empty_queue(struct caches *caches) {
  caches->taken_request = caches->requests;
  caches_commit(caches, caches->requests);
}

void caches_take_requests(struct caches *caches, bool is_contended, bool empties) {
  caches_take_until(caches, caches_queued_end(caches), is_contended);
  if (empties)
    caches_empty_queue(caches);
}
