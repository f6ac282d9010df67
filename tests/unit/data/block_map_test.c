/* The map of heap blocks, beside an array with a value for every byte. */
#include "runtime/data/block_map.h"
#include "tests/unit/seeded.h"

#include <pthread.h>
#include <string.h>

bool threads_are_many;

enum { BYTES = 3 << 16, VALUES = 300, THREADS = 4 };

static struct block_map map;
static _Atomic uint64_t live[VALUES];

static void lose(uint32_t value, uint64_t bytes) { live[value] -= bytes; }

static bool add(uint64_t address, uint64_t size, uint32_t value) {
  live[value] += size;
  return block_map_assign(&map, address, size, value, lose);
}

static struct {
  uint32_t value[BYTES], size[BYTES]; /* the size only where a block starts */
} model;

static void fill(uint64_t first, uint64_t size, uint32_t value) {
  for (uint64_t byte = first; byte < first + size; byte++)
    model.value[byte] = value;
  model.size[first] = value ? (uint32_t)size : 0;
}

static void compare(uint64_t base) {
  uint64_t expected[VALUES] = {0};
  for (uint64_t byte = 0; byte < BYTES; byte++) {
    expected[model.value[byte]]++;
    if (block_map_get(&map, base + byte) != model.value[byte])
      fail_msg("byte %zu", (size_t)byte);
  }
  for (uint32_t value = 1; value < VALUES; value++)
    assert_int_equal(live[value], expected[value]);
}

/* Frees what lies in the way of a new block, as an allocator would have. */
static void make_room(uint64_t base, uint64_t first, uint64_t size) {
  uint64_t byte = first;
  while (model.value[byte] && !model.size[byte])
    byte--;
  for (; byte < first + size; byte++) {
    if (!model.size[byte])
      continue;
    if (model.size[byte] > 1)
      assert_int_equal(block_map_remove(&map, base + byte + 1, lose), 0);
    assert_int_equal(block_map_remove(&map, base + byte, lose), model.size[byte]);
    fill(byte, model.size[byte], 0);
  }
}

static void blocks_agree(void **state) {
  (void)state;
  static const uint64_t largest[] = {16, 48, 240, 600, 20000}, alignments[] = {16, 16, 8, 1};
  for (uint64_t round = 0; round < 20; round++) {
    uint64_t base = (round + 1) << 30, alignment = alignments[round % 4];
    for (unsigned step = 0; step < 8000; step++) {
      uint64_t size = 1 + below(largest[below(50) ? round % 4 : round % 5]);
      uint64_t first = below(BYTES - size - 1) & -alignment;
      uint32_t value = 1 + (uint32_t)below(round % 3 ? VALUES - 1 : 2);
      make_room(base, first, size);
      assert_true(add(base + first, size, value));
      fill(first, size, value);
    }
    compare(base);
    assert_true(block_map_assign(&map, base, BYTES, 0, lose));
    memset(&model, 0, sizeof model);
    compare(base);
  }
}

static void unseen_frees_are_noticed(void **state) {
  (void)state;
  const uint64_t base = UINT64_C(1) << 40;
  /* The first reaches into the third, and the second starts within it. */
  assert_true(add(base + 16, 224, 1) && add(base + 400, 40, 2) && add(base + 224, 200, 3));
  assert_int_equal(live[1] + live[2], 0);
  assert_int_equal(block_map_get(&map, base + 16), 0);
  assert_true(add(base, 9000, 4) && add(base, 9000, 5));
  assert_int_equal(live[3] + live[4], 0);
  assert_int_equal(block_map_remove(&map, base, lose), 9000);
}

static void reservations_are_cheap_and_can_be_cut(void **state) {
  (void)state;
  const uint64_t size = UINT64_C(1) << 42, base = (UINT64_C(1) << 45) + 4096, hole = 8192;
  size_t before = memory_in_use();
  assert_true(add(base, size, 1) && add(base + size, size, 1));
  assert_true(block_map_assign(&map, base + size / 2, hole, 0, lose));
  assert_int_equal(live[1], 2 * size - hole);
  assert_int_equal(block_map_get(&map, base + size / 2 + hole - 1), 0);
  assert_int_equal(block_map_get(&map, base + size / 2 + hole), 1);
  assert_int_equal(block_map_remove(&map, base + size, lose), size);
  assert_true(block_map_assign(&map, base, size, 0, lose));
  assert_int_equal(live[1], 0);
  assert_true(memory_in_use() - before <= 4 << 20); /* at most one more chunk of an arena */
}

/* The threads' blocks alternate, so they share pages and zones. Returns null if all was right. */
static void *churn(void *argument) {
  enum { BLOCKS = 200, SPACING = 320 };
  uint64_t thread = (uintptr_t)argument, wrong = 0;
  for (uint64_t step = 0; step < 100 * BLOCKS; step++) {
    uint64_t address = (UINT64_C(1) << 41) + (step % BLOCKS * THREADS + thread) * SPACING;
    uint64_t size = 1 + step * 7 % SPACING;
    uint32_t value = 1 + (uint32_t)(step * 13 % (VALUES - 1));
    wrong += (block_map_remove(&map, address, lose) != 0) != (step >= BLOCKS);
    wrong += !add(address, size, value) || block_map_get(&map, address + size - 1) != value;
  }
  return (void *)wrong;
}

static void threads_share_it(void **state) {
  (void)state;
  threads_are_many = true;
  pthread_t threads[THREADS];
  for (uintptr_t index = 0; index < THREADS; index++)
    assert_int_equal(pthread_create(&threads[index], NULL, churn, (void *)index), 0);
  for (size_t index = 0; index < THREADS; index++) {
    void *wrong;
    pthread_join(threads[index], &wrong);
    assert_null(wrong);
  }
  assert_true(block_map_assign(&map, UINT64_C(1) << 41, 1 << 20, 0, lose));
  for (uint32_t value = 1; value < VALUES; value++)
    assert_int_equal(live[value], 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(blocks_agree), cmocka_unit_test(unseen_frees_are_noticed),
      cmocka_unit_test(reservations_are_cheap_and_can_be_cut), cmocka_unit_test(threads_share_it)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
