/* The summary's verdicts and dependences. */
#include "report/summary.h"

#include <inttypes.h>

enum { VARIABLE_COLUMNS = 20, SHOWN_COLUMNS = SCREEN_COLUMNS - 2 };

static void write_item(struct summary *summary) {
  text_add(summary->out, "  ");
  layout_fit(summary->out, text_string(&summary->words), SHOWN_COLUMNS);
  text_add(summary->out, "\n");
  text_clear(&summary->words);
}

static void write_loop(struct summary *summary, row_id id) {
  const struct profile *profile = summary->profile;
  const struct loop_row *loop = profile_loop(profile, id);
  const struct verdict_row *verdict = profile_verdict(profile, loop_verdict(profile, id));
  if (loop->line)
    text_format(&summary->words, "%s:%" PRIu64, base_name(profile_string(profile, loop->file)),
                loop->line);
  else
    layout_name(&summary->words, profile_string(profile, loop->function), VARIABLE_COLUMNS);
  text_format(&summary->words, " %s", verdict_name(verdict->verdict));
  if (verdict->reason || verdict->pragma)
    text_format(&summary->words, ": %s",
                profile_string(profile, verdict->reason ? verdict->reason : verdict->pragma));
  write_item(summary);
}

static void summarize_verdicts(struct summary *summary) {
  const struct profile *profile = summary->profile;
  uint64_t tally[VERDICT_SERIAL + 1] = {0};
  struct ranked top[LONGEST_LIST];
  size_t count = 0;
  if (!profile_verdict_count(profile))
    return;
  for (row_id id = 1; id <= profile_loop_count(profile); id++) {
    row_id verdict = loop_verdict(profile, id);
    if (!verdict)
      continue;
    tally[profile_verdict(profile, verdict)->verdict]++;
    count = keep_heaviest(top, count, summary->list_length,
                          (struct ranked){profile_loop(profile, id)->iterations, id});
  }
  text_format(&summary->words,
              "%" PRIu64 " parallel, %" PRIu64 " parallel with clauses, %" PRIu64
              " serial, %" PRIu64 " unknown; a verdict holds for the input that ran",
              tally[VERDICT_PARALLEL], tally[VERDICT_WITH_CLAUSES], tally[VERDICT_SERIAL],
              tally[VERDICT_UNKNOWN] + tally[VERDICT_NEVER_REPEATED]);
  summary_paragraph(summary, "Loops");
  for (size_t index = 0; index < count; index++)
    write_loop(summary, top[index].id);
}

static void write_dependence(struct summary *summary, const struct dep_row *dep) {
  const struct profile *profile = summary->profile;
  const struct place_row *source = profile_place(profile, dep->source);
  const struct place_row *sink = profile_place(profile, dep->sink);
  struct text *words = &summary->words;
  text_format(words, "%s %s ", figure_short_count(dep->count).text,
              profile_string(profile, dep->kind));
  if (dep->variable) {
    layout_fit(words, profile_string(profile, dep->variable), VARIABLE_COLUMNS);
    text_add(words, " ");
  }
  describe_place(words, profile, dep->source);
  text_add(words, " -> ");
  if (source->line && sink->line && source->file == sink->file)
    text_format(words, "%" PRIu64, sink->line);
  else
    describe_place(words, profile, dep->sink);
  if (dep->carrier) {
    text_format(words, ", loop at %" PRIu64 ", distance %" PRIu64,
                profile_loop(profile, dep->carrier)->line, dep->min_distance);
    if (dep->max_distance > dep->min_distance)
      text_format(words, "..%" PRIu64, dep->max_distance);
    text_add(words, dep->at_least ? "+" : "");
  } else if (dep->between_threads) {
    text_add(words, ", between threads");
  }
  write_item(summary);
}

/* The main dependences are the most frequent, those that a loop carries before the rest. */
static void summarize_dependences(struct summary *summary) {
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
    count = keep_heaviest(top, count, max_u64(summary->list_length, 1),
                          (struct ranked){is_carried << 63 | dep->count, id});
  }
  text_format(&summary->words, "%s between sites, %s of them carried by a loop; most often:",
              figure_count(profile_dep_count(profile)).text, figure_count(carried).text);
  summary_paragraph(summary, "Deps");
  for (size_t index = 0; index < count; index++)
    write_dependence(summary, profile_dep(profile, top[index].id));
}

void summarize_loops(struct summary *summary) {
  summarize_verdicts(summary);
  summarize_dependences(summary);
}
