/* Drives each fast path as the hooks do, on seeded geometries and streams, beside a plain model. */
#include "runtime/analyses/cache/fetch.h"
#include "runtime/analyses/cache/newest.h"
#include "runtime/analyses/cache/schedule.h"
#include "runtime/model/gate.h"
#include "simulator/line_sample.h"
#include "tests/unit/cache/reference.h"
#include "tests/unit/seeded.h"

enum { SITES = 16, BLOCKS = 96, SPANS = 3 };

struct trial {
  struct caches caches;
  struct geometry geometries[LEVEL_COUNT];
  struct level_storage last_level;
  struct reference *model;
  uint64_t newest[MOST_CLASSES];
  uint64_t bases[3], reach;
  struct misses found[SITES], expected[SITES];
};

HOOK_SAFE static void drain(struct caches *caches) { caches_take_requests(caches, below(2), true); }

/* A watcher is shown single requests, and only those of its sample. */
static void check_watched(const struct caches *caches, const struct request *request,
                          uint64_t line) {
  assert_int_equal(request_count(request), 1);
  assert_true(sample_has(caches->watched_period, line));
  assert_in_range(line, request->address >> caches->watched_shift,
                  (request->address + request_size(request) - 1) >> caches->watched_shift);
}

HOOK_SAFE static void watch(struct caches *caches, struct request *request, uint64_t line) {
  check_watched(caches, request, line);
}

static struct geometry any_geometry(void) {
  struct geometry geometry = {.line = 16U << below(4),
                              .ways = 1 + (uint32_t)below(below(2) ? 4 : 20),
                              .policy = (enum policy)below(3),
                              .write_allocate = below(3)};
  if (geometry.policy == POLICY_PLRU)
    geometry.ways = 1U << below(5);
  uint64_t sets = below(2) ? 1U << below(8) : 1 + below(100);
  geometry.size = below(8) ? sets * geometry.ways * geometry.line : 0;
  return geometry;
}

/* One that packed.h suits, with a way of this many bytes. */
static struct geometry usual_geometry(uint64_t way_size) {
  uint32_t ways = 1 + (uint32_t)below(16);
  return (struct geometry){way_size * ways, ways, 64, POLICY_LRU, true, NULL};
}

static struct trial *begin(void) {
  static const uint64_t way_sizes[LEVEL_COUNT] = {1 << 9, 1 << 12, 1 << 14, 1 << 17};
  struct trial *trial = calloc(1, sizeof *trial);
  bool is_usual = below(3);
  for (enum level level = 0; level < LEVEL_COUNT; level++)
    trial->geometries[level] =
        is_usual && below(8) ? usual_geometry(way_sizes[level]) : any_geometry();
  if (is_usual && !below(3)) /* like a server's, whose sets are not a power of two */
    trial->geometries[LEVEL_LL].size *= 3;
  trial->reach = UINT64_C(1) << (12 + below(10));
  trial->bases[0] = 0x400000;
  trial->bases[1] = 0x555555554000;
  /* At times, regions that a packed level cannot tell apart. */
  trial->bases[2] = below(4) ? 0x7ffd00000000 : trial->bases[1] - (UINT64_C(1) << 46);

  struct caches_options options = {.prefetches = !below(4), .is_plain = !below(8)};
  assert_true(storage_start(&trial->last_level, &trial->geometries[LEVEL_LL], true));
  assert_true(caches_start(&trial->caches, trial->geometries, &trial->last_level, options));
  if (below(2) && turned_vector_kernel(1))
    trial->caches.levels[DEPTH_FIRST].turned_kernel = turned_vector_kernel(1);
  trial->caches.drain = drain;
  trial->caches.watcher = below(2) ? watch : NULL;
  trial->caches.watched_period = UINT64_C(1) << below(9);
  trial->caches.watched_shift = (uint32_t)__builtin_ctz(USUAL_LINE);
  trial->model = reference_new(trial->geometries, options.prefetches);
  return trial;
}

static void end(struct trial *trial) {
  drain(&trial->caches);
  assert_memory_equal(trial->found, trial->expected, sizeof trial->found);
  caches_release(&trial->caches);
  storage_release(&trial->last_level);
  reference_free(trial->model);
  free(trial);
}

/* Often in one set of every level, so that even LL evicts. */
static uint64_t any_address(const struct trial *trial, bool is_late) {
  uint64_t offset = below(2) ? below(trial->reach) : below(24) << 17 | below(256);
  return trial->bases[below(is_late ? 3 : 2)] + offset;
}

static void access_once(struct trial *trial, uint64_t address) {
  uint32_t size = below(4) ? 1U << below(7) : 1 + (uint32_t)below(64),
           site = (uint32_t)below(SITES);
  bool is_store = !below(3);
  reference_access(trial->model, address, size, is_store, &trial->expected[site]);

  const struct shape *shape = data_shape(&trial->caches);
  bool is_news = !shape->sets;
  for (uint64_t line = address >> shape->line_shift;
       shape->sets && line << shape->line_shift < address + size; line++)
    is_news |= newest_note(&trial->newest[class_of(&trial->caches, line << shape->line_shift)],
                           shape, line << shape->line_shift, is_store);
  if (is_news)
    caches_request(&trial->caches, request_of(&trial->found[site], address, size,
                                              is_store ? REQUEST_WRITE : REQUEST_READ));
}

static void access_many(struct trial *trial, unsigned count) {
  uint64_t address = trial->bases[0];
  for (unsigned index = 0; index < count; index++) {
    address = below(3) ? address + below(160) - 64 : any_address(trial, 2 * index > count);
    access_once(trial, address);
  }
}

static void accesses_agree(void **state) {
  (void)state;
  for (unsigned round = 0; round < 400; round++) {
    struct trial *trial = begin();
    access_many(trial, 4000);
    end(trial);
  }
}

static uint64_t any_stride(void) {
  uint64_t stride = below(8) ? UINT64_C(1) << below(8) : below(below(2) ? 200 : 9000);
  return below(8) ? stride : -stride;
}

static void make_sites(struct trial *trial, uint32_t count, uint64_t stride, bool has_one_stride) {
  struct step *sites = trial->caches.sites;
  for (uint32_t site = 0; site < count; site++) {
    struct step *step = &sites[site];
    if (site && below(3)) {
      *step = sites[below(site)]; /* the same data, its neighbours, or others in the same sets */
      step->request.address += below(2) ? 0 : (below(2) << 12) + below(49) * 4 - 96;
    } else {
      step->request.address = any_address(trial, true) & -(UINT64_C(1) << below(7));
      step->advance = has_one_stride || below(2) ? stride : any_stride() * !!below(4);
    }
    step->request = request_of(&trial->found[site], step->request.address, 1U << below(6),
                               below(3) ? REQUEST_READ : REQUEST_WRITE);
  }
}

static void run_sites(struct trial *trial, uint32_t count, uint64_t trips) {
  const struct step *sites = trial->caches.sites;
  uint64_t needed = 0;
  for (uint64_t trip = 0; trip < trips; trip++) {
    for (uint32_t site = 0; site < count; site++) {
      const struct request *first = &sites[site].request;
      uint64_t address = first->address + trip * sites[site].advance;
      reference_access(trial->model, address, request_size(first),
                       request_kind(first) == REQUEST_WRITE, &trial->expected[site]);
      needed |= UINT64_C(1) << class_of(&trial->caches, address) |
                UINT64_C(1) << class_of(&trial->caches, address + request_size(first) - 1);
    }
  }
  trial->caches.site_count = count;
  trial->caches.trips = trips;
  uint64_t classes = schedule_classes(&trial->caches);
  schedule_run(&trial->caches);
  assert_int_equal(needed & ~classes, 0);
  for (unsigned class = 0; class < MOST_CLASSES; class ++)
    trial->newest[class] = classes >> class & 1 ? 0 : trial->newest[class];
}

static void loops_agree(void **state) {
  (void)state;
  for (unsigned round = 0; round < 400; round++) {
    struct trial *trial = begin();
    for (unsigned loop = 0; loop < 16; loop++) {
      uint32_t count = 1 + (uint32_t)below(below(2) ? 4 : SITES);
      make_sites(trial, count, any_stride(), below(2));
      run_sites(trial, count, 1 + below(below(2) ? 40 : 400));
      access_many(trial, 40);
    }
    end(trial);
  }
}

/* Long runs turn D1, and what comes between them may turn it back. */
static void runs_agree(void **state) {
  (void)state;
  unsigned turned = 0;
  for (unsigned round = 0; round < 200; round++) {
    struct trial *trial = begin();
    for (unsigned loop = 0; loop < 12; loop++) {
      uint32_t count = 1 + (uint32_t)below(3);
      make_sites(trial, count, UINT64_C(16) << below(3), true);
      run_sites(trial, count, 500 + below(2000));
      drain(&trial->caches);
      turned += trial->caches.levels[DEPTH_FIRST].is_turned;
      access_many(trial, (unsigned)below(300));
    }
    end(trial);
  }
  assert_true(turned || !turned_vector_kernel(0));
}

struct block {
  struct fetch fetch;
  struct mprof_block_cell cell;
  struct mprof_span spans[SPANS];
  struct misses *charged;
};

HOOK_SAFE static struct misses *charged_for(const struct fetch *fetch) {
  return ((const struct block *)fetch)->charged;
}

static void make_block(struct trial *trial, struct block *block, uint32_t site) {
  *block = (struct block){.fetch = {.cell = &block->cell,
                                    .function = trial->bases[0] + below(trial->reach / 4),
                                    .spans = block->spans,
                                    .span_count = 1 + (uint32_t)below(SPANS),
                                    .would_listen = below(8),
                                    .charged = charged_for},
                          .charged = &trial->found[site]};
  for (uint32_t span = 0, offset = 0; span < SPANS; span++) {
    block->spans[span] = (struct mprof_span){offset, 1 + (uint32_t)below(100)};
    offset += block->spans[span].size + (uint32_t)below(600);
  }
}

/* What a block's probe and hook do. */
static void run_block(struct trial *trial, struct block *block, uint64_t clock) {
  uint64_t size = trial->geometries[LEVEL_I1].line, previous = 0;
  for (uint32_t span = 0; span < block->fetch.span_count; span++) {
    uint64_t start = block->fetch.function + block->spans[span].offset;
    for (uint64_t at = start & -size; at < start + block->spans[span].size; at += size) {
      if (at != previous)
        reference_fetch(trial->model, at, &trial->expected[block->charged - trial->found]);
      previous = at;
    }
  }
  block->fetch.clock = clock;
  if (!block->cell.gate.countdown && fetch_block(&trial->caches, &block->fetch))
    block->cell.gate.countdown = GATE_COUNTING;
  block->cell.stamp = clock + below(4);
}

static void fetches_agree(void **state) {
  (void)state;
  static struct block blocks[BLOCKS];
  for (unsigned round = 0; round < 300; round++) {
    struct trial *trial = begin();
    for (uint32_t index = 0; index < BLOCKS; index++)
      make_block(trial, &blocks[index], index % SITES);
    for (uint64_t step = 1, index = 0; trial->geometries[LEVEL_I1].size && step < 3000; step++) {
      index = (index + (below(16) ? BLOCKS - 3 + below(7) : below(BLOCKS))) % BLOCKS;
      run_block(trial, &blocks[index], step * MPROF_TICKS_PER_INSTRUCTION);
      if (!below(8))
        access_once(trial, any_address(trial, true));
      if (!below(1000))
        fetch_drop_listeners(&trial->caches);
    }
    end(trial);
  }
}

static void check_kernel(lru_kernel *kernel) {
  enum { MOST = 40 };
  for (uint32_t ways = 1; ways <= MOST; ways++) {
    uint64_t row[MOST] = {0}, expected[MOST] = {0};
    for (unsigned step = 0; step < 500; step++) {
      uint64_t tag = way_of_line(below(ways + 4)), way = 0;
      while (way + 1 < ways && (expected[way] & ~(uint64_t)WAY_DIRTY) != tag)
        way++;
      assert_int_equal(kernel(row, ways, tag), expected[way]);
      memmove(expected + 1, expected, way * sizeof *expected);
      row[0] = expected[0] = tag | below(2);
      assert_memory_equal(row, expected, sizeof row);
    }
  }
}

static void portable_kernel_agrees(void **state) {
  (void)state;
  check_kernel(lru_take_portable);
}

static void vector_kernels_agree(void **state) {
  (void)state;
  if (!lru_vector_kernel(0))
    skip();
  for (unsigned rank = 0; lru_vector_kernel(rank); rank++)
    check_kernel(lru_vector_kernel(rank));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(accesses_agree),
      cmocka_unit_test(loops_agree),
      cmocka_unit_test(runs_agree),
      cmocka_unit_test(fetches_agree),
      cmocka_unit_test(portable_kernel_agrees),
      cmocka_unit_test(vector_kernels_agree),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
