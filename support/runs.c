#include "support/runs.h"

#include <string.h>

uint64_t run_length(const struct run *run) {
  uint64_t length = 1;
  for (unsigned level = 0; level < run->depth; level++)
    length *= run->of[level].count;
  return length;
}

void run_print_shape(const struct run *run, struct text *text) {
  for (unsigned level = 0; level < run->depth; level++) {
    text_format(text, "%s %lu", level ? "," : "", run->of[level].count);
    if (run->of[level].step)
      text_format(text, " by %+ld", (int64_t)run->of[level].step);
    else
      text_add(text, " times");
  }
}

static void emit(struct run *run, struct run_sink sink) {
  unsigned kept = 0;
  for (unsigned level = 0; level < run->depth; level++)
    if (run->of[level].count > 1)
      run->of[kept++] = run->of[level];
  run->depth = kept;
  sink.take(sink.context, run);
}

static bool extend_nest(struct run *nest, const struct run *inner) {
  if (!nest->depth || memcmp(nest->of, inner->of, inner->depth * sizeof *inner->of))
    return false;
  struct repetition *outer = &nest->of[inner->depth];
  if (outer->count == 1)
    outer->step = inner->first - nest->first;
  else if (inner->first != nest->first + outer->count * outer->step)
    return false;
  outer->count++;
  return true;
}

static void add_run(struct open_runs *open, struct run *run, struct run_sink sink) {
  if (run->depth == RUN_DEPTH) {
    emit(run, sink);
    return;
  }
  struct run *nest = &open->nests[run->depth - 1];
  if (extend_nest(nest, run))
    return;
  if (nest->depth)
    add_run(open, nest, sink);
  *nest = *run;
  nest->of[nest->depth++] = (struct repetition){.count = 1};
}

/* Every stretch passes through the first nest, so that one tells whether any is in use. */
static inline void close_nests(struct open_runs *open, struct run_sink sink) {
  if (!open->nests[0].depth)
    return;
  for (struct run *nest = open->nests; nest < open->nests + COUNT_OF(open->nests); nest++) {
    add_run(open, nest, sink);
    nest->depth = 0;
  }
}

static inline void add_single(struct open_runs *open, uint64_t value, struct run_sink sink) {
  close_nests(open, sink);
  struct run single;
  single.first = value;
  single.depth = 0;
  sink.take(sink.context, &single);
}

static void add_stretch(struct open_runs *open, struct stretch stretch, struct run_sink sink) {
  struct run run = {.first = stretch.last - (stretch.count - 1) * stretch.step,
                    .depth = 1,
                    .of = {{stretch.step, stretch.count}}};
  add_run(open, &run, sink);
}

static inline void drop_held(struct open_runs *open, struct run_sink sink) {
  if (open->is_holding)
    add_single(open, open->held, sink);
  open->is_holding = false;
}

static bool is_known_stretch(const struct stretch *stretch, const struct open_runs *open) {
  const struct run *latest = &open->nests[0];
  return stretch->count > 2 || (latest->depth && latest->of[0].count == stretch->count &&
                                latest->of[0].step == stretch->step);
}

void runs_break(struct stretch *stretch, struct open_runs *open, uint64_t value,
                struct run_sink sink) {
  uint64_t previous = stretch->last - stretch->step, step = value - stretch->last;
  if (open->is_holding && stretch->count == 2 && previous - open->held == step) {
    add_stretch(open, (struct stretch){previous, step, 2}, sink);
    open->is_holding = false;
    *stretch = (struct stretch){value, step, 2};
    return;
  }
  drop_held(open, sink);
  if (is_known_stretch(stretch, open)) {
    add_stretch(open, *stretch, sink);
    *stretch = (struct stretch){value, stretch->step, 1};
  } else {
    open->is_holding = true;
    open->held = previous;
    *stretch = (struct stretch){value, step, 2};
  }
}

void runs_finish(struct stretch *stretch, struct open_runs *open, struct run_sink sink) {
  bool is_whole_stream = !open->is_holding && !open->nests[0].depth;
  drop_held(open, sink);
  if (is_known_stretch(stretch, open) || (is_whole_stream && stretch->count == 2))
    add_stretch(open, *stretch, sink);
  else
    for (uint64_t left = stretch->count; left; left--)
      add_single(open, stretch->last - (left - 1) * stretch->step, sink);
  close_nests(open, sink);
  *stretch = (struct stretch){0};
}
