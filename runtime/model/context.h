/* One thread's calling contexts. A frame is a function in a context, with recursion folded onto
 * the ancestor. A node is a frame, or a loop within one. A frame_site is a site within a frame.
 * None of them is ever freed or moved. */
#ifndef RUNTIME_MODEL_CONTEXT_H
#define RUNTIME_MODEL_CONTEXT_H

#include "profile/profile.h"
#include "runtime/model/program.h"
#include "simulator/misses.h"

struct thread;

struct node {
  struct node *parent; /* NULL for a thread's root */
  struct frame *frame;
  uint32_t loop;     /* of the frame's function, or MPROF_NONE for the frame itself */
  uint32_t number;   /* from 1, in order of creation within the thread */
  uint32_t depth;    /* 0 for a thread's root */
  struct node *next; /* in the thread's list */
  row_id row;        /* the collector's */
  /* The analyses' own state follows. */
};

struct frame_site {
  struct misses misses; /* the cache analysis counts them, and explain scales its sample to them */
  const struct mprof_site *info;
  struct frame *frame;
  struct node *node;         /* the innermost around it; set when an analysis follows the tree */
  struct frame_site *next;   /* in the thread's list */
  uint32_t site_number;      /* the same in every context and thread */
  uint32_t ticks_ahead : 24; /* see site_ticks_ahead */
  /* What `info` tells, for hooks that need no more of it. A plain range has a run-time length, and
   * no other flag that bears on them. */
  bool is_store : 1, is_plain_range : 1;
  uint64_t accesses, bytes;   /* beyond what the block's count implies */
  struct site_naming *naming; /* runtime/data's own */
  /* The analyses' own state follows. */
};

struct edge {
  struct mprof_edge shared;
  struct edge *next; /* in the ring of this call's callees */
};

/* The fewest and most trips + 1 of a loop's entries; 0 before the first ends. */
struct trips {
  uint64_t fewest, most;
};

/* The cells that instrumented code uses follow this header. */
struct frame {
  const struct function *function; /* NULL for a thread's root */
  struct thread *thread;
  struct frame *parent;
  uint32_t call;      /* the parent's call that led here, or MPROF_NONE */
  bool recursive;     /* deeper calls were folded onto it */
  bool toggled;       /* within a function of MEMPROF_TOGGLE */
  uint16_t serves;    /* 0 until it is needed: see tally/callers.h */
  const char *region; /* if set, this is the parent's function going on inside a named region */
  uint64_t region_entries;
  struct node **nodes; /* its own, then its loops'; NULL until one is needed */
  struct trips *trips; /* by loop; NULL until one ends */
  struct frame *next;  /* in the thread's list, after its parent */
  uint64_t number;     /* from 0, in the order of that list */
  /* Hooks read the rest, which is so beside the first cells. The misses are the cache analysis's
   * own: see frame_misses.h. */
  struct misses **part_misses, *stack_misses[2];
  struct frame_site **sites; /* by site; each NULL until it is needed */
};

/* Set once, before any thread starts. Sizes include the analyses' own state. */
extern struct state_layout {
  size_t thread_size, node_size, site_size;
  bool sites_have_nodes;
} state_layout;

static inline struct mprof_block_cell *frame_blocks(const struct frame *frame) {
  return (struct mprof_block_cell *)(frame + 1);
}
static inline struct frame *frame_of_cells(void *cells) { return (struct frame *)cells - 1; }
static inline struct mprof_trip_cell *frame_trip_cells(const struct frame *frame) {
  return (struct mprof_trip_cell *)(frame_blocks(frame) + frame->function->block_count);
}
static inline struct mprof_slot *frame_slots(const struct frame *frame) {
  return (struct mprof_slot *)(frame_trip_cells(frame) + frame->function->loop_count);
}

/* The innermost loop around a site in its function, or MPROF_NONE. */
static inline uint32_t site_loop(const struct frame_site *site) {
  return site->frame->function->blocks[site->info->block].loop;
}

/* The innermost loop that a node is or lies in, perhaps a caller's; NULL if there is none. */
static inline const struct node *enclosing_loop(const struct node *node) {
  while (node && node->loop == MPROF_NONE)
    node = node->parent;
  return node;
}

/* How often a block ran while its thread was counting. */
uint64_t frame_block_count(const struct frame *frame, uint32_t block);
/* How often a call ran without entering instrumented code. */
uint64_t frame_unseen_count(const struct frame *frame, uint32_t call);

/* A region that begins inside a loop shares that loop with its parent. Returns whose it is. */
struct frame *frame_owning_loop(struct frame *frame, uint32_t loop);

/* For a task. Makes the node if need be; NULL without memory. */
struct node *frame_node(struct frame *frame, uint32_t loop);

#endif
