#include "report/findings/churn.h"

#include "settings/slice.h"

#include <string.h>

/* glibc maps a large block by itself. Freeing one raises the size that counts as large to its own,
 * up to a limit, and the heap is given back once twice that much is free at its top. */
enum { FIRST_TRIM_THRESHOLD = 128 << 10, LARGEST_HEAP_BLOCK = 32 << 20, PAGE = 4096 };

/* How often a site must have allocated the most that it ever held. */
enum { LARGE_TURNOVER = 3, SMALL_TURNOVER = 16 };
enum { SMALLEST_LARGE_BLOCK = 4 * PAGE };

static bool turns_over(const struct profile *profile, const struct object_row *object,
                       uint64_t times) {
  return object->peak && object->allocated / times >= object->peak && object->blocks > times &&
         strcmp(profile_string(profile, object->kind), "heap") == 0;
}

static bool is_large(const struct object_row *object) {
  return object->allocated / max_u64(object->blocks, 1) >= SMALLEST_LARGE_BLOCK;
}

static bool churns_pages(const struct profile *profile, const struct object_row *object) {
  return is_large(object) && turns_over(profile, object, LARGE_TURNOVER);
}

/* If the pages were given back each time. Those that nothing writes are never faulted in. */
static uint64_t faults_of(const struct object_row *object) {
  return min_u64(object->allocated - object->peak, object->costs.of[COST_BYTES_WRITTEN]) / PAGE;
}

/* How large a churning block must be for its pages to be given back. */
static uint64_t smallest_returned(const struct profile *profile) {
  uint64_t freed = 0, largest = 0, faults = 0, seen;
  for (row_id id = 1; id <= profile_object_count(profile); id++) {
    const struct object_row *object = profile_object(profile, id);
    if (!churns_pages(profile, object))
      continue;
    faults += faults_of(object);
    freed += object->size <= LARGEST_HEAP_BLOCK ? object->peak : 0;
    largest = max_u64(largest, object->size <= LARGEST_HEAP_BLOCK ? object->size : 0);
  }
  /* Another allocator, or other thresholds, may have kept the pages. */
  if (slice_to_decimal(slice_of(profile_get_fact(profile, "page_faults")), &seen) &&
      seen < faults / 4)
    return UINT64_MAX;
  return freed >= max_u64(2 * largest, FIRST_TRIM_THRESHOLD) ? 0 : LARGEST_HEAP_BLOCK;
}

static row_id place_of(const struct profile *profile, const struct object_row *object) {
  for (row_id id = 1; id <= profile_place_count(profile); id++)
    if (profile_place(profile, id)->file == object->file &&
        profile_place(profile, id)->line == object->line)
      return id;
  return 0;
}

void add_churn(struct inquiry *inquiry) {
  const struct profile *profile = inquiry->profile;
  uint64_t smallest = smallest_returned(profile),
           negligible = inquiry->run_cost / NEGLIGIBLE_DIVISOR;
  for (row_id id = 1; id <= profile_object_count(profile); id++) {
    const struct object_row *object = profile_object(profile, id);
    uint64_t faults =
        churns_pages(profile, object) && object->size > smallest ? faults_of(object) : 0;
    uint64_t cost = faults * PAGE_FAULT_CYCLES;
    if (!is_large(object) && turns_over(profile, object, SMALL_TURNOVER))
      cost = object->blocks * ALLOCATION_CYCLES;
    if (cost <= negligible)
      continue;
    inquiry->run_cost += cost;
    inquiry->suspects[inquiry->count++] = (struct suspect){.place = place_of(profile, object),
                                                           .object = id,
                                                           .page_faults = faults,
                                                           .kind = ALLOCATION_CHURN,
                                                           .is_tried = true,
                                                           .cost = cost};
  }
}
