#include "runtime/reuse/stack.h"

enum {
  GROUP_BITS = 4,
  GROUP = 1 << GROUP_BITS,
  YOUNG_WORDS = 4,
  /* Renumbering visits every cell, so it must be this rare. */
  STAMPS_PER_CELL = 16,
};

#define LARGEST_CAPACITY (UINT32_C(1) << 31)

typedef uint32_t lanes __attribute__((vector_size(16), aligned(4)));

static size_t counts_at(uint32_t capacity, uint32_t level) {
  return align_up(capacity / STACK_WORD >> GROUP_BITS * level, GROUP);
}

static uint32_t levels_for(uint32_t capacity) {
  uint32_t levels = 1;
  while (counts_at(capacity, levels - 1) > GROUP)
    levels++;
  return levels;
}

/* The tree follows the map. */
static size_t bytes_for(uint32_t capacity) {
  size_t bytes = capacity / 8;
  for (uint32_t level = 0; level < levels_for(capacity); level++)
    bytes += counts_at(capacity, level) * sizeof(uint32_t);
  return bytes;
}

/* Leaves `live` stamps, from 1, and no dead one. */
static bool lay_out(struct lru_stack *stack, uint32_t capacity, uint32_t live) {
  pages_release(stack->dead, bytes_for(stack->capacity));
  stack->dead = pages_allocate(bytes_for(capacity));
  if (!stack->dead)
    return false;
  stack->capacity = capacity;
  stack->levels = levels_for(capacity);
  stack->next = live + 1;
  stack->settled = stack->next - stack->next % STACK_WORD;
  stack->young_dead = 0;
  uint32_t *counts = (uint32_t *)(stack->dead + capacity / STACK_WORD);
  for (uint32_t level = 0; level < stack->levels; counts += counts_at(capacity, level++))
    stack->dead_after[level] = counts;
  return true;
}

bool stack_start(struct lru_stack *stack, uint32_t capacity) { return lay_out(stack, capacity, 0); }

void stack_release(struct lru_stack *stack) {
  pages_release(stack->dead, bytes_for(stack->capacity));
  shadow_release(&stack->stamps);
  *stack = (struct lru_stack){0};
}

uint32_t stack_depth(const struct lru_stack *stack, uint32_t stamp) {
  uint32_t word = stamp / STACK_WORD;
  uint32_t dead = __builtin_popcountll(stack->dead[word] >> stamp % STACK_WORD);
  if (stamp >= stack->settled) {
    while (word < stack->next / STACK_WORD)
      dead += __builtin_popcountll(stack->dead[++word]);
  } else {
    dead += stack->young_dead;
    for (uint32_t level = 0; level < stack->levels; level++, word /= GROUP)
      dead += stack->dead_after[level][word];
  }
  return stack->next - stamp - dead;
}

static inline void count_dead(struct lru_stack *stack, uint32_t word, uint32_t count) {
  static const uint32_t earlier[2 * GROUP] = {~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U,
                                              ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U};
  for (uint32_t level = 0, levels = stack->levels; level < levels; level++, word /= GROUP) {
    lanes *group = (lanes *)&stack->dead_after[level][word - word % GROUP];
    const lanes *mask = (const lanes *)&earlier[GROUP - word % GROUP];
#pragma GCC unroll 4
    for (size_t part = 0; part < GROUP * sizeof count / sizeof *group; part++)
      group[part] += mask[part] & count;
  }
}

void stack_kill_settled(struct lru_stack *stack, uint32_t stamp) {
  count_dead(stack, stamp / STACK_WORD, 1);
}

void stack_forget(struct lru_stack *stack, uint64_t line) {
  uint32_t *cell = shadow_find(&stack->stamps, line, sizeof *cell);
  if (!cell || !*cell)
    return;
  stack_kill(stack, *cell);
  *cell = 0;
  stack->top = NULL;
}

static bool renumber(struct lru_stack *stack) {
  /* Stamp 0 is never given out, and so never dies. */
  uint32_t live = stack_depth(stack, 0) - 1, *stamps;
  uint64_t cells = 0;
  for (uint64_t at = 0, count;
       (stamps = shadow_next(&stack->stamps, &at, UINT64_MAX, &count, sizeof *stamps));
       at += count, cells += count)
    for (uint32_t *stamp = stamps; stamp < stamps + count; stamp++)
      if (*stamp)
        *stamp = live + 1 - stack_depth(stack, *stamp);
  uint32_t capacity = stack->capacity;
  while (capacity < STAMPS_PER_CELL * cells && capacity < LARGEST_CAPACITY)
    capacity *= 2;
  return live <= capacity / 2 && lay_out(stack, capacity, live);
}

bool stack_begin_word(struct lru_stack *stack) {
  if (stack->next - stack->settled > YOUNG_WORDS * STACK_WORD) {
    uint32_t word = stack->settled / STACK_WORD, dead = __builtin_popcountll(stack->dead[word]);
    count_dead(stack, word, dead);
    stack->young_dead -= dead;
    stack->settled += STACK_WORD;
  }
  return stack->next + STACK_WORD < stack->capacity || renumber(stack);
}
