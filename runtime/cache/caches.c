#include "runtime/cache/caches.h"

#include <string.h>

static bool start_level(struct first_level *level, const struct geometry *geometry) {
  level->shape = shape_of(geometry);
  level->shape.set_size = first_set_size(&level->shape);
  level->sets = level->shape.sets ? pages_allocate(level->shape.sets * level->shape.set_size) : NULL;
  return level->sets || !level->shape.sets;
}

static void release_level(struct first_level *level) {
  pages_release(level->sets, level->shape.sets * level->shape.set_size);
}

bool caches_start(struct caches *caches, const struct geometry geometries[LEVEL_COUNT],
                  const struct outer_level *last_level, struct mprof_window *windows) {
  caches->windows = windows;
  caches->next_request = caches->taken_request = caches->requests;
  caches->outer.levels[DEPTH_LL] = *last_level;
  caches->outer.kernel = lru_best_kernel();
  caches->listeners = pages_allocate(LISTENER_COUNT * sizeof *caches->listeners);
  if (!caches->listeners || !start_level(&caches->data, &geometries[LEVEL_D1]) ||
      !start_level(&caches->code, &geometries[LEVEL_I1]) ||
      !outer_level_start(&caches->outer.levels[DEPTH_L2], &geometries[LEVEL_L2], false))
    return false;
  const struct shape *data = &caches->data.shape;
  caches->is_usual = 1U << data->line_shift == MPROF_WINDOW_SIZE && data->policy == POLICY_LRU &&
                     data->write_allocate && data->has_power_of_two_sets && data->sets > 1;
  return true;
}

void caches_release(struct caches *caches) {
  release_level(&caches->data);
  release_level(&caches->code);
  outer_level_release(&caches->outer.levels[DEPTH_L2]);
  pages_release(caches->listeners, LISTENER_COUNT * sizeof *caches->listeners);
  memset(caches, 0, offsetof(struct caches, requests));
}

unsigned caches_take_requests(struct caches *caches, bool is_contended, bool empties) {
  struct request *first = caches->taken_request, *end = caches->next_request;
  atomic_thread_fence(memory_order_acquire);
  unsigned missed = outer_run(&caches->outer, first, (size_t)(end - first), is_contended);
  caches->taken_request = end;
  if (empties)
    caches->next_request = caches->taken_request = caches->requests;
  return missed;
}
