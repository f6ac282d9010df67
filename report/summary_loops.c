/* The summary's verdicts and dependences. */
#include "report/summary.h"
#include "support/paths.h"

#include <inttypes.h>

enum { VARIABLE_COLUMNS = 20 };

/* `words` in one line, behind a label or a figure. */
static void write_line(struct summary *summary, const char *label, const char *figure) {
  size_t start = text_size(summary->out);
  text_format(summary->out, "%s%*s ", label, LABEL_COLUMNS - 1 - (int)columns_of(label), figure);
  layout_fit(summary->out, text_string(&summary->words),
             SCREEN_COLUMNS - (text_size(summary->out) - start));
  text_add(summary->out, "\n");
  text_clear(&summary->words);
}

static void write_loop(struct summary *summary, struct ranked ranked) {
  const struct profile *profile = summary->profile;
  const struct loop_row *loop = profile_loop(profile, ranked.id);
  const struct verdict_row *verdict = profile_verdict(profile, loop_verdict(profile, ranked.id));
  if (loop->line)
    text_format(&summary->words, "%s:%" PRIu64, base_name(profile_string(profile, loop->file)),
                loop->line);
  else
    layout_name(&summary->words, profile_string(profile, loop->function), VARIABLE_COLUMNS);
  /* A pragma implies its verdict, and needs the room. */
  text_format(&summary->words, " %s",
              verdict->pragma ? profile_string(profile, verdict->pragma)
                              : verdict_name(verdict->verdict));
  if (verdict->reason && !verdict->pragma)
    text_format(&summary->words, ": %s", profile_string(profile, verdict->reason));
  write_line(summary, "", figure_percent(ranked.weight, summary->totals.of[COST_IR], 0).text);
}

/* For each loop, the instructions in all that it runs. NULL without memory. */
static const uint64_t *weigh_loops(const struct profile *profile, struct arena *arena) {
  uint64_t *of_node = arena_allocate(arena, (profile_node_count(profile) + 1) * sizeof *of_node);
  uint64_t *of_loop = arena_allocate(arena, (profile_loop_count(profile) + 1) * sizeof *of_loop);
  if (!of_node || !of_loop)
    return NULL;
  for (row_id id = profile_node_count(profile); id; id--) {
    const struct node_row *node = profile_node(profile, id);
    of_node[id] += node->self.of[COST_IR];
    of_node[node->parent] += of_node[id];
    if (node->kind == NODE_LOOP)
      of_loop[node->loop] += of_node[id];
  }
  return of_loop;
}

static void write_tally(struct summary *summary, const uint64_t tally[VERDICT_SERIAL + 1]) {
  const struct {
    uint64_t count;
    const char *name;
  } kinds[] = {{tally[VERDICT_PARALLEL], "parallel"},
               {tally[VERDICT_WITH_CLAUSES], "with clauses"},
               {tally[VERDICT_SERIAL], "serial"},
               {tally[VERDICT_UNKNOWN] + tally[VERDICT_NEVER_REPEATED], "unknown"}};
  const char *separator = "for this input: ";
  for (size_t index = 0; index < COUNT_OF(kinds); index++) {
    if (!kinds[index].count)
      continue;
    text_format(&summary->words, "%s%" PRIu64 " %s", separator, kinds[index].count,
                kinds[index].name);
    separator = ", ";
  }
  write_line(summary, "Loops", "");
}

void summarize_verdicts(struct summary *summary) {
  const struct profile *profile = summary->profile;
  if (!profile_verdict_count(profile))
    return;
  struct arena arena = {0};
  const uint64_t *weights = weigh_loops(profile, &arena);
  uint64_t tally[VERDICT_SERIAL + 1] = {0};
  struct ranked top[LONGEST_LIST];
  size_t count = 0;
  for (row_id id = 1; id <= profile_loop_count(profile); id++) {
    row_id row = loop_verdict(profile, id);
    uint64_t verdict = profile_verdict(profile, row)->verdict;
    tally[verdict] += row != 0;
    /* A loop that never repeated is no better a place to start than its body. */
    if (weights && verdict != VERDICT_NEVER_REPEATED)
      count = keep_heaviest(top, count, LONGEST_LIST,
                            (struct ranked){min_u64(weights[id], summary->totals.of[COST_IR]), id});
  }
  arena_release(&arena);
  write_tally(summary, tally);
  for (size_t index = 0; index < count; index++)
    write_loop(summary, top[index]);
}

static void write_dependence(struct summary *summary, const struct dep_row *dep) {
  const struct profile *profile = summary->profile;
  row_id from = own_place(profile, dep->source, false), to = own_place(profile, dep->sink, false);
  const struct place_row *source = profile_place(profile, from), *sink = profile_place(profile, to);
  struct text *words = &summary->words;
  text_format(words, "%s ", profile_string(profile, dep->kind));
  if (dep->variable) {
    layout_fit(words, profile_string(profile, dep->variable), VARIABLE_COLUMNS);
    text_add(words, " ");
  }
  describe_place(words, profile, from);
  text_add(words, " -> ");
  if (source->line && sink->line && source->file == sink->file)
    text_format(words, "%" PRIu64, sink->line);
  else
    describe_place(words, profile, to);
  if (dep->carrier) {
    if (profile_loop(profile, dep->carrier)->line)
      text_format(words, ", loop at %" PRIu64, profile_loop(profile, dep->carrier)->line);
    text_format(words, ", distance %" PRIu64 "%s", dep->min_distance,
                dep->at_least || dep->max_distance > dep->min_distance ? "+" : "");
  } else if (dep->between_threads) {
    text_add(words, ", between threads");
  }
  write_line(summary, "", figure_brief_count(dep->count).text);
}

/* The main dependences are the most frequent, those that a loop carries before the rest. */
void summarize_dependences(struct summary *summary) {
  const struct profile *profile = summary->profile;
  struct ranked top[LONGEST_LIST];
  size_t count = 0;
  uint64_t carried = 0;
  if (!profile_dep_count(profile))
    return;
  for (row_id id = 1; id <= profile_dep_count(profile); id++) {
    const struct dep_row *dep = profile_dep(profile, id);
    uint64_t is_carried = dep->carrier != 0;
    carried += is_carried;
    count =
        keep_heaviest(top, count, LONGEST_LIST, (struct ranked){is_carried << 63 | dep->count, id});
  }
  text_format(&summary->words, "%s between sites, %s of them carried by a loop; most often:",
              figure_count(profile_dep_count(profile)).text, figure_count(carried).text);
  write_line(summary, "Deps", "");
  for (size_t index = 0; index < count; index++)
    write_dependence(summary, profile_dep(profile, top[index].id));
}
