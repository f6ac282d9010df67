/* The exact depth of each line in an LRU stack.
 *
 * Every touch gives its line the next stamp, and kills the line's previous one. A line's depth is
 * the number of live stamps from its own onwards. Dead stamps are bits in a map. Most die young, so
 * the newest few words of the map are counted only when they settle; older ones are summed in a
 * tree, in which a lookup is one load a level. When stamps run out the live ones are renumbered. */
#ifndef RUNTIME_REUSE_STACK_H
#define RUNTIME_REUSE_STACK_H

#include "support/shadow.h"

enum { STACK_WORD = 64, STACK_MOST_LEVELS = 7 };

/* The depth of a line that has never been touched. */
#define STACK_COLD UINT32_MAX

struct lru_stack {
  struct shadow stamps; /* by line; 0 for none */
  uint32_t next;        /* stamp */
  uint32_t settled;     /* the stamps below this are counted in the tree */
  uint32_t young_dead;  /* how many of the others are dead */
  uint32_t capacity;    /* a power of two */
  uint32_t levels;
  uint32_t *top; /* the newest line's cell; NULL once a line has been forgotten */
  uint64_t *dead;
  /* For each word, each group of words, and so on: the dead in the later ones of its group. */
  uint32_t *dead_after[STACK_MOST_LEVELS];
  struct shadow_hints hints;
};

/* Wherever these return false, memory has run out, and the stack can only be released. */

/* On a zeroed stack. `capacity` is a power of two, of at least 1024 stamps; it grows as needed. */
bool stack_start(struct lru_stack *stack, uint32_t capacity);
void stack_release(struct lru_stack *stack);

uint32_t stack_depth(const struct lru_stack *stack, uint32_t stamp);
void stack_kill_settled(struct lru_stack *stack, uint32_t stamp);
bool stack_begin_word(struct lru_stack *stack);

static inline void stack_kill(struct lru_stack *stack, uint32_t stamp) {
  stack->dead[stamp / STACK_WORD] |= UINT64_C(1) << stamp % STACK_WORD;
  if (stamp >= stack->settled)
    stack->young_dead++;
  else
    stack_kill_settled(stack, stamp);
}

/* Takes a line out of the stack, as if it had never been touched. */
void stack_forget(struct lru_stack *stack, uint64_t line);

/* Moves a line to the top. Gives the depth that it had, from 1; any up to `near` may be given as a
 * greater one that is not above `near`. */
static inline bool stack_touch(struct lru_stack *stack, uint64_t line, uint32_t near,
                               uint32_t *depth) {
  uint32_t *cell = shadow_hinted_cell(&stack->stamps, &stack->hints, line, sizeof *cell);
  if (!cell)
    return false;
  uint32_t stamp = *cell, next = stack->next;
  *depth = next - stamp;
  uint32_t *top = stack->top;
  stack->top = cell;
  /* The newest two lines need only trade stamps. */
  if (stamp && *depth <= 2 && top) {
    *top = stamp;
    *cell = next - 1;
    return true;
  }
  if (__builtin_expect(!stamp, 0)) {
    *depth = STACK_COLD;
  } else {
    if (*depth > near)
      *depth = stack_depth(stack, stamp);
    stack_kill(stack, stamp);
  }
  *cell = next;
  stack->next = ++next;
  return next % STACK_WORD || stack_begin_word(stack);
}

#endif
