/* Notes the object of every access, and counts accesses and misses by object and field. */
#include "runtime/data/owners.h"
#include "runtime/data/site_objects.h"
#include "runtime/data/tables.h"
#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"

extern struct analysis objects_analysis;

struct counts {
  struct site_object site_object;
  struct access_totals totals;
};

static struct counts *counts_of(struct site_objects *site_objects, const struct event *access) {
  return site_object_of(site_objects, site_state(access->site, &objects_analysis), access,
                        sizeof(struct counts));
}

static bool consume(struct thread *thread, struct batch *batch) {
  struct site_objects *site_objects = thread_state(thread, &objects_analysis);
  if (!owners_update())
    return false;
  uint64_t weight = batch->counted;
  for (struct event *event = batch->events, *end = event + batch->count; event < end; event++) {
    if (event_is_access(event)) {
      event->object = object_of_access(event->site, event->address);
      struct counts *counts = counts_of(site_objects, event);
      if (!counts)
        return false;
      counts->totals.accesses += weight;
      counts->totals.bytes += weight * event->size;
    } else if (event->kind <= EVENT_FREE && !owners_follow(event)) {
      return false;
    }
  }
  return true;
}

static bool count_misses(struct thread *thread, struct batch *batch) {
  struct site_objects *site_objects = thread_state(thread, &objects_analysis);
  if (!batch->counted)
    return true;
  FOR_EACH_ACCESS (event, batch) {
    if (!event_missed_anything(event))
      continue;
    struct counts *counts = counts_of(site_objects, event);
    if (!counts)
      return false;
    for (enum miss_level level = 0; level < MISS_LEVEL_COUNT; level++)
      counts->totals.misses[level] += event_missed(event, level);
  }
  return true;
}

static void reset_thread(struct thread *thread) {
  const struct site_objects *site_objects = thread_state(thread, &objects_analysis);
  for (struct site_object *site_object = site_objects->newest; site_object;
       site_object = site_object->next)
    ((struct counts *)site_object)->totals = (struct access_totals){0};
}

static void collect(struct collector *collector) {
  for (const struct thread *thread = threads_first(); thread; thread = thread->next) {
    const struct site_objects *site_objects = thread_state(thread, &objects_analysis);
    for (const struct site_object *site_object = site_objects->newest; site_object;
         site_object = site_object->next)
      if (((const struct counts *)site_object)->totals.accesses)
        collect_site_object(collector, site_object, &((const struct counts *)site_object)->totals);
  }
  owners_collect(collector);
}

struct analysis objects_analysis = {
    .wants = WANTS_ACCESSES | WANTS_LIFETIMES,
    .notes = NOTE_OBJECTS,
    .late_inputs = NOTE_CACHE_MISSES | NOTE_TLB_MISSES,
    .thread_size = sizeof(struct site_objects),
    .site_size = sizeof(struct site_object *),
    .consume = consume,
    .consume_late = count_misses,
    .reset_thread = reset_thread,
    .collect = collect,
};
