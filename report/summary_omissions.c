/* The summary's last lines: what was not seen, and the notes. */
#include "report/summary.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_UNSEEN = 3, MOST_NOTES = 5, CALLEE_COLUMNS = 24 };

static bool fact_is(const struct summary *summary, const char *name, const char *value) {
  return strcmp(profile_get_fact(summary->profile, name), value) == 0;
}

/* Adds up a column of unseen_times by callee, and ranks each callee by its heaviest row. */
static size_t rank_callees(const struct profile *profile, bool by_time, struct ranked *top) {
  struct arena arena = {0};
  struct callee {
    uint64_t sum;
    struct ranked heaviest;
  } *callees = arena_allocate(&arena, (profile->strings.rows.count + 1) * sizeof *callees);
  for (row_id id = 1; callees && id <= profile_unseen_time_count(profile); id++) {
    const struct unseen_time_row *row = profile_unseen_time(profile, id);
    struct ranked each = {by_time ? row->cycles : row->untimed, id};
    callees[row->callee].sum += each.weight;
    if (each.weight > callees[row->callee].heaviest.weight)
      callees[row->callee].heaviest = each;
  }
  size_t count = 0;
  for (string_id name = 0; callees && name <= profile->strings.rows.count; name++)
    if (callees[name].sum)
      count = keep_heaviest(top, count, MOST_UNSEEN,
                            (struct ranked){callees[name].sum, callees[name].heaviest.id});
  arena_release(&arena);
  return count;
}

static void add_callee(struct summary *summary, string_id callee) {
  layout_name(&summary->words, profile_string(summary->profile, callee), CALLEE_COLUMNS);
}

static void add_unseen_time(struct summary *summary) {
  const struct profile *profile = summary->profile;
  struct unseen_share share = estimate_unseen(profile);
  struct ranked top[MOST_UNSEEN];
  size_t count = rank_callees(profile, true, top);
  text_format(&summary->words, share.percent ? "~%u%%" : "under 1%%", share.percent);
  text_add(&summary->words, " of the run, in libraries that were not rebuilt");
  for (size_t index = 0; index < count && top[index].weight >= share.of_cycles / 100; index++) {
    const struct unseen_time_row *row = profile_unseen_time(profile, top[index].id);
    text_add(&summary->words, index ? ", " : ": ");
    add_callee(summary, row->callee);
    text_format(&summary->words, " %s",
                figure_estimate(figure_percent(top[index].weight, share.of_cycles, 0)).text);
    if (!index) {
      text_add(&summary->words, " (most at ");
      describe_place(&summary->words, profile, own_place(profile, row->place, true));
      text_add(&summary->words, ")");
    }
  }
  count = rank_callees(profile, false, top);
  for (size_t index = 0; index < count; index++) {
    text_add(&summary->words, index ? ", " : "; not timed: ");
    add_callee(summary, profile_unseen_time(profile, top[index].id)->callee);
  }
}

static void add_unseen_calls(struct summary *summary) {
  const struct profile *profile = summary->profile;
  struct ranked top[MOST_UNSEEN];
  size_t count = 0;
  uint64_t calls = 0;
  for (row_id id = 1; id <= profile_unseen_call_count(profile); id++) {
    struct ranked callee = {profile_unseen_call(profile, id)->count, id};
    calls += callee.weight;
    count = keep_heaviest(top, count, MOST_UNSEEN, callee);
  }
  text_add(&summary->words, "accesses in ");
  summary_count(summary, calls, "call");
  for (size_t index = 0; index < count; index++) {
    text_add(&summary->words, index ? ", " : " of ");
    add_callee(summary, profile_unseen_call(profile, top[index].id)->callee);
  }
  if (count < profile_unseen_call_count(profile))
    text_format(&summary->words, " and %" PRIu64 " more",
                profile_unseen_call_count(profile) - count);
}

static void summarize_unseen(struct summary *summary) {
  const struct profile *profile = summary->profile;
  bool lacks_frames = !fact_is(summary, "spills", "on") || fact_is(summary, "view", "source");
  text_add(&summary->words, lacks_frames ? "register spills" : "");
  bool is_timed = estimate_unseen(profile).cycles >= LEAST_UNSEEN_CYCLES;
  if (lacks_frames && (is_timed || profile_unseen_call_count(profile)))
    text_add(&summary->words, "; ");
  if (is_timed)
    add_unseen_time(summary);
  else if (profile_unseen_call_count(profile))
    add_unseen_calls(summary);
  summary_paragraph(summary, "Unseen");
}

static void write_note(struct summary *summary) {
  if (text_size(&summary->words))
    layout_paragraph(summary->out, "Note       ", text_string(&summary->words));
  text_clear(&summary->words);
}

static void note_if(struct summary *summary, bool applies, const char *note) {
  text_add(&summary->words, applies ? note : "");
  write_note(summary);
}

/* A note that starts in lower case goes on from its count: "12 calls were not profiled". */
static void add_note(struct summary *summary, const struct note_row *note) {
  const char *text = profile_string(summary->profile, note->text);
  bool follows_count = *text >= 'a' && *text <= 'z';
  if (follows_count && note->count)
    text_format(&summary->words, "%s ", figure_count(note->count).text);
  text_add(&summary->words, text);
  if (!follows_count && note->count > 1)
    text_format(&summary->words, " (%s times)", figure_count(note->count).text);
}

void summarize_omissions(struct summary *summary) {
  const struct profile *profile = summary->profile;
  summarize_unseen(summary);
  note_if(summary, profile->truncated, "Memory ran out while reporting, so rows are missing.");
  note_if(summary, fact_is(summary, "debug_info", "no"),
          "Compile with -g to get lines, variables and verdicts.");
  note_if(summary, fact_is(summary, "debug_info", "partial"),
          "Some code has no lines: compile all of it with -g.");
  note_if(summary, fact_is(summary, "lto", "yes"),
          "With -flto, this is the code before the link-time optimiser.");
  row_id count = profile_note_count(profile);
  for (row_id id = 1; id <= min_u64(count, MOST_NOTES); id++) {
    add_note(summary, profile_note(profile, id));
    write_note(summary);
  }
  if (count > MOST_NOTES)
    text_format(&summary->words, "%" PRIu64 " more in `memprof report notes`", count - MOST_NOTES);
  write_note(summary);
}
