/* What a finding advises, as data. Its sentences and its row are made from this. */
#ifndef REPORT_FINDINGS_CURE_H
#define REPORT_FINDINGS_CURE_H

#include "report/nests/hardware.h"
#include "report/nests/legality.h"

enum action {
  REORDER_LOOPS,
  TILE,
  PAD_ROWS,
  STAGGER_BLOCKS,
  CHANGE_LENGTH,
  SEPARATE_THREADS,
  ALIGN,
  SPLIT_STRUCT,
  REORDER_FIELDS,
  PREFETCH,
  KEEP_ALLOCATION,
  RELINK,
  HUGE_PAGES,
  SHRINK_DATA,
  ACTIONS
};

struct named_loop {
  row_id row;        /* of `loops` */
  row_id place;      /* of its keyword */
  string_id counter; /* or 0 */
  uint64_t tile;     /* in iterations, or 0 */
};

enum { MOST_FIELDS = 64, MOST_FOLLOWERS = 3 };

struct loop_change {
  /* Outermost first, as they are now. Those from `top` on change. */
  struct named_loop loops[DEEPEST];
  int count, top, order[DEEPEST];
  struct named_loop followers[MOST_FOLLOWERS]; /* beside the innermost; they change like it */
  int follower_count;

  enum legality legality;
  row_id suspected;          /* a loop that `deps` found serial */
  string_id obstacle;        /* the variable whose dependence forbids the change, or may */
  struct named_loop exiting; /* which may end early, and so stands in the way; or none */
  bool splits, moves_threads, rounds, has_clauses;
  string_id rounded, expanded[MOST_EXPANDED]; /* the names of scalars, or 0 */
  int expanded_count;
  struct named_loop bounded; /* whose bounds must be rewritten */
};

struct prediction {
  enum { NO_PREDICTION, ESTIMATED, SIMULATED } basis;
  uint64_t before[STAGES], after[STAGES];
};

struct cure {
  enum action action;
  uint64_t amount; /* the action's bytes, size or distance */
  uint64_t pitch;  /* of the rows to pad; 0 if only parts of an object are to be moved apart */
  struct loop_change change;
  row_id fields[MOST_FIELDS];
  int field_count;
  struct prediction prediction;
};

#endif
