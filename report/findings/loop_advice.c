#include "report/findings/loop_advice.h"

#include "report/figures.h"
#include "report/findings/phrases.h"
#include "report/findings/rules.h"
#include "support/paths.h"

#include <inttypes.h>

static const char *name_or(const struct draft *draft, string_id name, const char *otherwise) {
  return name ? profile_string(draft->profile, name) : otherwise;
}

static const struct named_loop *innermost(const struct loop_change *change) {
  return &change->loops[change->count - 1];
}

static void say_check(struct text *out, const struct draft *draft) {
  const struct loop_change *change = &draft->cure.change;
  const struct place_row *top = profile_place(draft->profile, change->loops[change->top].place);
  text_add(out, "; to check that no dependence forbids it, run `MEMPROF_ANALYSES=explain,deps ");
  if (top->line) {
    text_add(out, "MEMPROF_LOOPS=");
    text_add_shell_word(out, base_name(profile_string(draft->profile, top->file)));
    text_format(out, ":%" PRIu64 " ", top->line);
  }
  text_format(out, "%s`", profile_get_fact(draft->profile, "command"));
}

/* What forbids the change. */
static void say_obstacle(struct text *out, const struct draft *draft) {
  const struct loop_change *change = &draft->cure.change;
  if (change->obstacle || !change->exiting.place) {
    text_format(out, "a dependence%s%s", change->obstacle ? " on " : "",
                profile_string(draft->profile, change->obstacle));
    return;
  }
  text_add(out, "the early exit from ");
  say_loop(out, draft, &change->exiting);
}

static void say_legality(struct text *out, const struct draft *draft) {
  const struct profile *profile = draft->profile;
  const struct loop_change *change = &draft->cure.change;
  const struct verdict_row *verdict =
      profile_verdict(profile, loop_verdict(profile, change->suspected));
  struct named_loop suspected = {.row = change->suspected,
                                 .place = profile_loop(profile, change->suspected)->place};
  if (change->legality == LEGAL) {
    text_add(out, "; no dependence in this run forbids it");
    text_add(out, change->has_clauses ? ", but for reductions and temporaries" : "");
  } else if (change->legality == FORBIDDEN) {
    text_add(out, "; ");
    say_obstacle(out, draft);
    text_add(out, " forbids that as the code stands");
  } else if (!change->suspected) {
    say_check(out, draft);
  } else if (verdict->verdict != VERDICT_SERIAL) {
    text_add(out, "; `memprof report loops` says why a dependence cannot be ruled out");
  } else {
    text_format(out, "; a dependence%s%s that ", change->obstacle ? " on " : "",
                profile_string(profile, change->obstacle));
    say_loop(out, draft, &suspected);
    text_add(out, " carries may forbid it");
    if (!change->obstacle)
      text_format(out, ": %s", profile_string(profile, verdict->reason));
  }
  if (change->rounds)
    text_format(out, "; %s will round differently", name_or(draft, change->rounded, "the sum"));
}

/* The loops that an expanded scalar lives across once the innermost has moved out. */
static void say_expansion(struct text *out, const struct draft *draft) {
  const struct loop_change *change = &draft->cure.change;
  struct named_loop around[DEEPEST];
  int count = 0;
  bool is_inside = draft->cure.action == TILE;
  for (int at = change->top; at < change->count; at++) {
    if (is_inside && change->order[at] != change->count - 1)
      around[count++] = change->loops[change->order[at]];
    is_inside |= change->order[at] == change->count - 1;
  }
  /* One without a name may be an element of an array already, which the optimiser did away with. */
  text_add(out, "give ");
  for (int index = 0; index < change->expanded_count; index++) {
    say_separator(out, index, change->expanded_count);
    text_add(out, name_or(draft, change->expanded[index], "any scalar accumulator"));
  }
  text_add(out, " an array element for each iteration of ");
  say_loops(out, draft, count ? around : &change->loops[change->top], count ? count : 1);
  text_add(out, "; ");
}

/* The loops that a compiler makes for an operation on whole arrays must first be written out. */
static void say_array_operation(struct text *out, const struct draft *draft) {
  const struct loop_change *change = &draft->cure.change;
  for (int depth = change->count - 1; depth >= change->top; depth--)
    if (profile_loop(draft->profile, change->loops[depth].row)->implicit) {
      text_format(out, "write the array operation at line %" PRIu64 " with do loops; then ",
                  profile_place(draft->profile, change->loops[depth].place)->line);
      return;
    }
}

static void say_preparations(struct text *out, const struct draft *draft) {
  const struct loop_change *change = &draft->cure.change;
  say_array_operation(out, draft);
  if (change->expanded_count)
    say_expansion(out, draft);
  if (!change->splits)
    return;
  text_add(out, "split ");
  say_loops(out, draft, &change->loops[change->top], change->count - 1 - change->top);
  text_add(out, ", so that one copy holds nothing but ");
  say_loop(out, draft, innermost(change));
  text_add(out, "; there, ");
}

static void say_sequels(struct text *out, const struct draft *draft) {
  const struct loop_change *change = &draft->cure.change;
  if (change->bounded.place) {
    text_add(out, ", rewriting the bounds that ");
    say_loop(out, draft, &change->bounded);
    text_add(out, " takes from another counter");
  }
  if (change->follower_count) {
    text_add(out, "; do the same for ");
    say_loops(out, draft, change->followers, change->follower_count);
  }
  if (change->moves_threads) {
    text_add(out, "; do this within each thread's share of ");
    say_loop(out, draft, &change->loops[change->top]);
  }
  say_legality(out, draft);
}

/* By their counters if all have one of their own, and otherwise by their lines. */
static void say_order(struct text *out, const struct draft *draft) {
  const struct loop_change *change = &draft->cure.change;
  bool are_named = true;
  for (int depth = 0; depth < change->count; depth++) {
    are_named &= change->loops[depth].counter != 0;
    for (int outer = 0; outer < depth; outer++)
      are_named &= change->loops[outer].counter != change->loops[depth].counter;
  }
  text_add(out, are_named ? "the order " : "the order of lines ");
  for (int at = 0; at < change->count; at++) {
    const struct named_loop *loop = &change->loops[change->order[at]];
    text_add(out, at ? ", " : "");
    if (are_named)
      text_add(out, profile_string(draft->profile, loop->counter));
    else
      text_format(out, "%" PRIu64, profile_place(draft->profile, loop->place)->line);
  }
}

static bool writes_its_data(const struct draft *draft) {
  FOR_EACH_SUSPECT (suspect, draft->inquiry)
    if (suspect->object == draft->root->object && suspect->site_object.costs.of[COST_DW] &&
        are_neighbours(draft->profile, &suspect->site_object, &draft->root->site_object))
      return true;
  return false;
}

static void advise_transposing(struct text *out, const struct draft *draft) {
  const struct loop_change *change = &draft->cure.change;
  const char *data = name_or(draft, draft->root->site_object.variable, "the data");
  if (change->count < 2) {
    text_format(out,
                "no loop around it moves along those lines, so store %s transposed, with the "
                "elements that this loop uses next to each other",
                data);
    return;
  }
  say_obstacle(out, draft);
  text_add(out, " forbids ");
  say_order(out, draft);
  if (writes_its_data(draft))
    text_format(out, ", so store %s transposed instead", data);
  else
    text_format(out, ", so keep a transposed copy of %s up to date, and read that here", data);
}

void advise_reordering(struct text *out, const struct draft *draft) {
  const struct loop_change *change = &draft->cure.change;
  if (change->legality == FORBIDDEN || change->count < 2) {
    advise_transposing(out, draft);
    return;
  }
  struct named_loop moved[DEEPEST] = {0};
  int count = 0;
  for (int depth = change->top; depth < change->count; depth++)
    if (change->order[depth] != depth)
      moved[count++] = change->loops[depth];
  say_preparations(out, draft);
  text_add(out, count == 2 ? "swap " : "rearrange ");
  say_loops(out, draft, moved, count);
  /* Without a model, other loops may lie between the two. */
  if (draft->root->cure) {
    text_add(out, ", to get ");
    say_order(out, draft);
    const char *layout = place_language(draft->profile, draft->place)->layout;
    text_add(out, layout ? layout : "");
  } else if (profile_place(draft->profile, moved[0].place)->function !=
             profile_place(draft->profile, moved[1].place)->function) {
    text_add(out, ", once they are in one function");
  }
  say_sequels(out, draft);
}

static void say_skewing(struct text *out) {
  text_add(out, "; if that is a time-step loop, in which an element needs its neighbours from the "
                "step before, this needs skewing");
}

void advise_tiling(struct text *out, const struct draft *draft) {
  const struct loop_change *change = &draft->cure.change;
  if (draft->cure.amount) {
    say_array_operation(out, draft);
    text_add(out, "tile, so that ");
    say_loop(out, draft, change->loops);
    text_format(out, " works on about %s at a time", figure_bytes(draft->cure.amount).text);
    if (change->legality != LEGAL)
      say_skewing(out);
    say_legality(out, draft);
    return;
  }
  struct named_loop tiled[DEEPEST];
  int count = 0;
  for (int depth = change->top; depth < change->count; depth++)
    if (change->loops[depth].tile)
      tiled[count++] = change->loops[depth];
  say_preparations(out, draft);
  text_add(out, "tile ");
  say_loops(out, draft, tiled, count);
  for (int index = 0; index < count; index++)
    text_format(out, "%s%s", index ? " by " : " to ", figure_count(tiled[index].tile).text);
  text_format(out, " iterations, with the loop%s over tiles outside ", count > 1 ? "s" : "");
  say_loop(out, draft, &change->loops[change->top]);
  if (change->legality != LEGAL && !change->loops[change->top].tile)
    say_skewing(out);
  say_sequels(out, draft);
}

void advise_shrinking(struct text *out, const struct draft *draft) {
  const struct loop_change *change = &draft->cure.change;
  text_format(out, "shrink the data to fit the %s of %s, as with narrower types",
              figure_bytes(draft->cure.amount).text,
              level_at(draft, costliest_depth(draft->inquiry, draft->root)));
  if (change->count < 2) {
    text_add(out, ", or fuse the loops that sweep it; where an element needs its neighbours from "
                  "the sweep before, that needs skewing");
    return;
  }
  text_add(out, "; each iteration of ");
  say_loop(out, draft, change->loops);
  text_add(out, " needs the one before, so blocking it needs skewing");
}
