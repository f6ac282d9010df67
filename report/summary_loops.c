/* The summary's verdicts and dependences. */
#include "report/summary.h"

#include "report/loop_work.h"
#include "support/paths.h"

#include <inttypes.h>
#include <string.h>

enum { VARIABLE_COLUMNS = 20, LEAST_PERCENT = 1 };

/* `words` in one line, behind a label or a figure. */
static void write_line(struct summary *summary, const char *label, const char *figure) {
  size_t start = text_size(summary->out);
  text_format(summary->out, "%s%*s ", label, LABEL_COLUMNS - 1 - (int)columns_of(label), figure);
  layout_fit(summary->out, text_string(&summary->words),
             SCREEN_COLUMNS - (text_size(summary->out) - start));
  text_add(summary->out, "\n");
  text_clear(&summary->words);
}

static void write_loop(struct summary *summary, row_id id, const struct loop_work *work) {
  const struct profile *profile = summary->profile;
  const struct loop_row *loop = profile_loop(profile, id);
  const struct verdict_row *verdict = profile_verdict(profile, loop_verdict(profile, id));
  if (loop->line)
    text_format(&summary->words, "%s:%" PRIu64, base_name(profile_string(profile, loop->file)),
                loop->line);
  else
    layout_name(&summary->words, profile_string(profile, loop->function), VARIABLE_COLUMNS);
  if (loop_worth(work))
    text_format(
        &summary->words, " %s/entry",
        figure_brief_count(work->outermost_instructions / max_u64(work->outermost_entries, 1))
            .text);
  else if (work->outermost_entries && verdict->pragma)
    text_add(&summary->words, " too short for threads:");
  /* A pragma implies its verdict, and needs the room. */
  text_format(&summary->words, " %s",
              verdict->pragma ? profile_string(profile, verdict->pragma)
                              : verdict_name(verdict->verdict));
  if (verdict->reason && !verdict->pragma)
    text_format(&summary->words, ": %s", profile_string(profile, verdict->reason));
  uint64_t instructions = loop_worth(work) ? work->outermost_instructions : work->instructions;
  write_line(summary, "", figure_percent(instructions, summary->totals.of[COST_IR], 0).text);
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

/* The parallel loops that are most worth it, then the loops in which most of the rest is spent. */
static void write_loops(struct summary *summary, const struct loop_work *work) {
  const struct profile *profile = summary->profile;
  struct ranked worthwhile[LONGEST_LIST], others[LONGEST_LIST];
  size_t worthwhile_count = 0, other_count = 0;
  uint64_t least = summary->totals.of[COST_IR] / 100 * LEAST_PERCENT;
  for (row_id id = 1; id <= profile_loop_count(profile); id++) {
    uint64_t verdict = profile_verdict(profile, loop_verdict(profile, id))->verdict;
    bool is_nested = (verdict == VERDICT_PARALLEL || verdict == VERDICT_WITH_CLAUSES) &&
                     !work[id].outermost_entries;
    /* A loop that never repeated is no better a place to start than its body. */
    if (loop_worth(&work[id]) > least)
      worthwhile_count = keep_heaviest(worthwhile, worthwhile_count, LONGEST_LIST,
                                       (struct ranked){loop_worth(&work[id]), id});
    else if (verdict != VERDICT_NEVER_REPEATED && !is_nested &&
             work[id].serial_instructions > least)
      other_count = keep_heaviest(others, other_count, LONGEST_LIST,
                                  (struct ranked){work[id].serial_instructions, id});
  }
  worthwhile_count = min_u64(worthwhile_count, LONGEST_LIST - (other_count > 0));
  for (size_t index = 0; index < min_u64(worthwhile_count + other_count, LONGEST_LIST); index++) {
    row_id id =
        index < worthwhile_count ? worthwhile[index].id : others[index - worthwhile_count].id;
    write_loop(summary, id, &work[id]);
  }
}

void summarize_verdicts(struct summary *summary) {
  const struct profile *profile = summary->profile;
  if (!profile_verdict_count(profile))
    return;
  uint64_t tally[VERDICT_SERIAL + 1] = {0}, blurred = 0;
  for (row_id id = 1; id <= profile_loop_count(profile); id++) {
    row_id row = loop_verdict(profile, id);
    const struct verdict_row *verdict = profile_verdict(profile, row);
    tally[verdict->verdict] += row != 0;
    blurred += strstr(profile_string(profile, verdict->reason), TRY_SOURCE_VIEW) != NULL;
  }
  write_tally(summary, tally);
  struct arena arena = {0};
  const struct loop_work *work = measure_loop_work(profile, &arena);
  if (work)
    write_loops(summary, work);
  if (blurred) {
    text_format(&summary->words, "the optimiser leaves %" PRIu64 " unknown" TRY_SOURCE_VIEW,
                blurred);
    write_line(summary, "", "");
  }
  arena_release(&arena);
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
