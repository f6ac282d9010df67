#include "runtime/dispatch/visits.h"

#include "runtime/analyses/cache/cache.h"
#include "runtime/analyses/explain/explain.h"
#include "runtime/data/site_objects.h"
#include "runtime/dispatch/windows.h"
#include "runtime/model/task.h"

static struct visit *append(struct thread *thread, const struct request *position) {
  struct visit *visit = thread->visits->next++;
  visit->position = (uint32_t)(position - caches_of(thread)->requests);
  visit->is_in_census = visit->is_requested = visit->is_streamed = visit->is_hot = false;
  return visit;
}

static struct visit *append_unrequested(struct thread *thread) {
  struct caches *caches = caches_of(thread);
  if (thread->visits->unrequested == MOST_UNREQUESTED_VISITS)
    caches_drain(caches);
  thread->visits->unrequested++;
  return append(thread, caches_next(caches));
}

static void describe_access(struct visit *visit, struct frame_site *site, uint64_t address,
                            uint64_t units) {
  visit->event.kind = site->info->kind == MPROF_SITE_STORE ? EVENT_STORE : EVENT_LOAD;
  visit->event.missed_levels = 0;
  visit->event.site = site;
  visit->event.address = address;
  visit->event.clock = frame_blocks(site->frame)[site->info->block].stamp;
  visit->units = units;
  visit->hold = site->frame->thread->segments.hold;
}

static void charge_to(struct visit *visit, struct request *request) {
  struct frame_site *site = visit->event.site;
  visit->is_requested = true;
  visit->is_hot = line_is_hot(site->frame->thread, visit->event.address & -settings.line_size);
  for (enum depth depth = 0; depth < DEPTH_COUNT; depth++)
    visit->outcome.misses[depth] = visit->outcome.write_backs[depth] = 0;
  visit->outcome.site = site;
  request->charged = &visit->outcome;
  explain_read_loop_times(site, visit->loops);
}

static void introduce_task(struct thread *thread, void *site) {
  (void)thread;
  explain_find_loops(site);
}

void visits_introduce(struct thread *thread, struct frame_site *site, uint64_t address) {
  if (explain_knows(site))
    return;
  thread_run(thread, introduce_task, site);
  describe_access(append_unrequested(thread), site, address, 0);
  visits_publish(thread->visits);
}

/* Bytes that one site uses one after another need only one visit. */
static bool extend_latest(struct thread *thread, const struct frame_site *site, uint64_t address,
                          uint64_t units) {
  struct visit_queue *queue = thread->visits;
  struct visit *latest = queue->next - 1;
  /* With other threads, one of them may be reading what is published. */
  if (threads_are_many || thread->watch.every_access || queue->next == queue->taken ||
      latest->event.site != site || !event_is_access(&latest->event) ||
      (latest->event.address ^ address) >= settings.line_size)
    return false;
  latest->units |= units;
  return true;
}

void visits_add(struct thread *thread, struct frame_site *site, uint64_t address, uint64_t units,
                const struct request *request) {
  struct caches *caches = caches_of(thread);
  if (!request && extend_latest(thread, site, address, units))
    return;
  if (request && !caches_room(caches))
    caches_drain(caches);
  struct visit *visit = request ? append(thread, caches_next(caches)) : append_unrequested(thread);
  describe_access(visit, site, address, units);
  visit->is_in_census = thread->watch.every_access;
  if (request) {
    struct request *queued = caches_next(caches);
    *queued = *request;
    charge_to(visit, queued);
    caches_commit(caches, queued + 1);
  }
  visits_publish(thread->visits);
}

void visits_add_lifetime(struct thread *thread, struct event event) {
  if (event.kind == EVENT_STACK_ALLOCATE && event.extent >= LARGE_VARIABLE) {
    thread->visits->stack_log.large_count++;
    thread->visits->stack_log.large_site = event.site;
    thread->visits->stack_log.large_address = event.address;
  }
  append_unrequested(thread)->event = event;
  visits_publish(thread->visits);
}

void visits_expect_handover(struct thread *thread) {
  thread->shared.wants_releases |= thread->shared.clock >= thread->visits->next_handover;
}

void visits_note_handover(struct thread *thread) {
  const uint64_t ration = (UINT64_C(1) << 14) * MPROF_TICKS_PER_INSTRUCTION,
                 most_saved = 64 * ration;
  uint64_t *next = &thread->visits->next_handover;
  *next = max_u64(*next, thread->shared.clock - min_u64(thread->shared.clock, most_saved)) + ration;
  thread->shared.wants_releases = false;
}

/* What one site uses of the line at `start`, in `trips` iterations from one at `address`. */
static uint64_t streamed_units(uint64_t start, uint64_t address, int64_t stride, int64_t size,
                               uint64_t trips) {
  int64_t line_size = (int64_t)settings.line_size, from = (int64_t)(address - start);
  unsigned unit_shift = unit_shift_for((unsigned)__builtin_ctzll(settings.line_size));
  if (-size <= stride && stride <= size) { /* it leaves no gaps */
    int64_t moved = stride * (int64_t)min_u64(trips - 1, 2 * settings.line_size);
    from += stride < 0 ? moved : 0;
    size += stride < 0 ? -moved : moved;
    trips = 1;
  }
  uint64_t units = 0;
  for (; trips && (stride < 0 ? from + size > 0 : from < line_size); trips--, from += stride) {
    int64_t low = from < 0 ? 0 : from, high = from + size < line_size ? from + size : line_size;
    units |= low < high ? unit_mask((uint64_t)low, (uint64_t)(high - low), unit_shift) : 0;
  }
  return units;
}

/* The later accesses to a line make no request, and nor do those of sites that move along with the
 * one that fetched it. */
static uint64_t units_from(const struct caches *caches, const struct step *fetcher,
                           uint64_t address, uint64_t start) {
  int64_t stride = (int64_t)fetcher->advance, moved = (int64_t)(address - fetcher->request.address);
  uint64_t trips = caches->trips - (stride ? (uint64_t)(moved / stride) : 0), units = 0;
  for (const struct step *site = caches->sites; site != caches->sites + caches->site_count;
       site++) {
    uint64_t apart = site->request.address - fetcher->request.address;
    if (site->advance == fetcher->advance && apart + settings.line_size < 2 * settings.line_size)
      units |= streamed_units(start, address + apart, stride, (int64_t)request_size(&site->request),
                              trips);
  }
  return units;
}

HOOK_SAFE void visits_add_streamed(struct caches *caches, struct request *request, uint64_t line) {
  struct frame_site *site = request->charged->site;
  if (!site)
    return;
  const struct function *function = site->frame->function;
  const struct step *fetcher =
      &caches->sites[site->info - &function->sites[function->blocks[site->info->block].first_site]];
  uint64_t start = line << caches->watched_shift;
  struct visit *visit = append(site->frame->thread, request);
  describe_access(visit, site, max_u64(request->address, start),
                  units_from(caches, fetcher, request->address, start));
  /* The block's stamp is that of the last iteration, and this may be any. */
  visit->event.clock--;
  visit->is_streamed = true;
  charge_to(visit, request);
}
