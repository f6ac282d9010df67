/* Feeds the analysis what the reference's caches did with seeded streams, and compares the rows. */
#include "runtime/data/objects.h"
#include "runtime/events/analysis.h"
#include "runtime/model/thread.h"
#include "tests/unit/causes/reference.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { STREAMS = 60, BATCHES = 20, BATCH_EVENTS = 100, LONGEST_ACCESS = 16, MOST_FILLS = 16 };

extern struct analysis causes_analysis;

static struct thread *thread;
static struct profile profile;
static struct test_site {
  struct frame_site site;
  void *state[8];
} sites[SITES];
static struct reference references[LEVEL_COUNT];
static uint64_t random_state;

/* What the rest of the runtime would provide. Site N is at place N + 1. */
struct settings settings;
bool threads_are_many;
struct thread *threads_first(void) {
  return thread;
}
struct profile *collector_profile(struct collector *collector) {
  (void)collector;
  return &profile;
}
row_id collect_place(struct collector *collector, const struct function *function, uint32_t place) {
  (void)collector, (void)function;
  return place + 1;
}
row_id collect_loop(struct collector *collector, const struct function *function, uint32_t loop) {
  (void)collector, (void)function, (void)loop;
  return 0;
}
row_id collect_object(struct collector *collector, uint32_t number) {
  (void)collector;
  return number;
}

static unsigned below(unsigned limit) {
  random_state = hash_mix(random_state + 1, 0x243f6a8885a308d3);
  return (unsigned)(random_state >> 16) % limit;
}

/* Odd sites store. */
static void make_sites(void) {
  static struct mprof_site infos[SITES];
  static const struct mprof_place places[SITES];
  static const struct mprof_block block = {.loop = MPROF_NONE};
  static const struct function function = {.places = places, .blocks = &block};
  static struct frame frame = {.function = &function};
  for (unsigned site = 0; site < SITES; site++) {
    infos[site] =
        (struct mprof_site){.kind = site % 2 ? MPROF_SITE_STORE : MPROF_SITE_LOAD, .place = site};
    sites[site] =
        (struct test_site){.site = {.info = &infos[site], .frame = &frame, .site_number = site}};
  }
}

static void choose_caches(void) {
  for (enum level level = LEVEL_D1; level < LEVEL_COUNT; level++) {
    struct geometry shape = {.ways = 1 + below(4), .line = 16 << below(3)};
    shape.write_allocate = below(4);
    shape.size = (uint64_t)shape.ways * shape.line * (2 + below(4 * level));
    if (level != LEVEL_D1 && !below(3))
      shape.size = 0;
    references[level] = (struct reference){.geometry = settings.caches[level] = shape};
  }
}

/* Each site sweeps, strides or jumps about, mostly in a part of the addresses. */
static struct request next_request(unsigned cursors[SITES]) {
  unsigned site = below(SITES), size = 1 + below(LONGEST_ACCESS);
  unsigned steps[SITES] = {size, 128, below(64), below(ADDRESSES)};
  unsigned reach = below(16) ? ADDRESSES / 4 : ADDRESSES - LONGEST_ACCESS;
  cursors[site] = (cursors[site] + steps[site]) % reach;
  return (struct request){site, cursors[site], size, site % 2};
}

static void feed_batch(unsigned cursors[SITES]) {
  static struct event events[BATCH_EVENTS];
  static struct fill fills[BATCH_EVENTS * MOST_FILLS];
  struct fill *end = fills;
  for (unsigned index = 0; index < BATCH_EVENTS; index++) {
    struct request request = next_request(cursors);
    events[index] = (struct event){.kind = request.is_store ? EVENT_STORE : EVENT_LOAD,
                                   .size = (uint16_t)request.size,
                                   .site = &sites[request.site].site,
                                   .address = request.address};
    for (enum level level = LEVEL_D1; level < LEVEL_COUNT; level++) {
      if (!settings.caches[level].size)
        continue;
      struct fill *fill = end;
      if (!reference_access(&references[level], request, &end))
        break;
      event_note_miss(&events[index], miss_level_of(level));
      for (; fill < end; fill++)
        *fill = (struct fill){index, level, fill->line, fill->evicted};
    }
  }
  struct batch batch = {.events = events,
                        .count = BATCH_EVENTS,
                        .counted = true,
                        .fills = fills,
                        .fill_count = (size_t)(end - fills)};
  assert_true(causes_analysis.consume(thread, &batch));
}

static void compare_site(enum level level, unsigned site) {
  const struct expected *expected = &references[level].sites[site];
  string_id name = profile_intern(&profile, level_name(level));
  const struct cause_row *found = profile_cause(
      &profile, profile_find_cause(&profile, (struct cause_row){.place = site + 1, .level = name}));
  assert_int_equal(found->cold, expected->cold);
  assert_int_equal(found->capacity, expected->capacity);
  assert_int_equal(found->conflict, expected->conflict);
  assert_int_equal(found->bytes_fetched, expected->bytes_fetched);
  /* An outer level is also credited with what was used of a line in the first. */
  if (level == LEVEL_D1)
    assert_int_equal(found->bytes_used, expected->bytes_used);
  else
    assert_in_range(found->bytes_used, expected->bytes_used, expected->bytes_fetched);
  for (unsigned evictor = 0; evictor < SITES; evictor++) {
    struct eviction_row key = {.place = site + 1, .level = name, .by_place = evictor + 1};
    const struct eviction_row *row =
        profile_eviction(&profile, profile_find_eviction(&profile, key));
    assert_int_equal(row->capacity + row->conflict, expected->evicted_by[evictor]);
  }
}

static void compare_stream(void) {
  choose_caches();
  make_sites();
  assert_true(causes_analysis.start());
  size_t size = align_up(sizeof *thread + causes_analysis.thread_size, _Alignof(struct thread));
  thread = memset(aligned_alloc(_Alignof(struct thread), size), 0, size);
  assert_true(causes_analysis.start_thread(thread));
  unsigned cursors[SITES] = {0};
  for (int batch = 0; batch < BATCHES; batch++)
    feed_batch(cursors);
  /* What is still cached counts the same whether or not the thread has ended. */
  if (below(2))
    causes_analysis.end_thread(thread);
  causes_analysis.collect(NULL);
  for (enum level level = LEVEL_D1; level < LEVEL_COUNT; level++)
    for (unsigned site = 0; site < SITES; site++)
      compare_site(level, site);
  profile_release(&profile);
  profile = (struct profile){0};
  free(thread);
}

static void random_streams_agree(void **unused) {
  (void)unused;
  struct expected all = {0};
  for (uint64_t seed = 0; seed < STREAMS; seed++) {
    random_state = seed;
    compare_stream();
    all.capacity += references[LEVEL_LL].sites[0].capacity;
    all.conflict += references[LEVEL_LL].sites[0].conflict;
  }
  assert_true(all.capacity > STREAMS && all.conflict > STREAMS);
}

int main(void) {
  causes_analysis.thread_offset = sizeof(struct thread);
  causes_analysis.site_offset = offsetof(struct test_site, state);
  const struct CMUnitTest tests[] = {cmocka_unit_test(random_streams_agree)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
