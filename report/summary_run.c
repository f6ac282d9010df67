/* The summary's first and last lines: what ran, how much it touched, and what was not seen. */
#include "report/summary.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_UNSEEN = 3, MOST_NOTES = 5, CALLEE_COLUMNS = 24 };

static void begin_phrase(struct summary *summary) {
  text_add(&summary->words, text_size(&summary->words) ? ", " : "");
}

static void add_fact(struct summary *summary, const char *before, const char *name,
                     const char *after) {
  const char *value = profile_get_fact(summary->profile, name);
  if (!*value)
    return;
  begin_phrase(summary);
  text_format(&summary->words, "%s%s%s", before, value, after);
}

static bool fact_is(const struct summary *summary, const char *name, const char *value) {
  return strcmp(profile_get_fact(summary->profile, name), value) == 0;
}

static void describe_process(struct summary *summary) {
  layout_fit(&summary->words, profile_get_fact(summary->profile, "command"),
             SCREEN_COLUMNS - LABEL_COLUMNS);
  summary_paragraph(summary, "memprof:");
  add_fact(summary, "", "view", " view");
  add_fact(summary, "rank ", "rank", "");
  if (profile_rank_count(summary->profile) > 1) {
    begin_phrase(summary);
    text_format(&summary->words, "%" PRIu64 " processes merged",
                profile_rank_count(summary->profile));
  }
  add_fact(summary, "", "ended", "");
  add_fact(summary, "label \"", "label", "\"");
  summary_paragraph(summary, "Run");
  add_fact(summary, "", "measured_share", " of the run's instructions; counts are not scaled up");
  summary_paragraph(summary, "Measured");
}

static bool add_total(struct summary *summary, enum cost cost, const char *noun) {
  if (!profile_measures(summary->profile, cost))
    return false;
  begin_phrase(summary);
  summary_count(summary, summary->totals.of[cost], noun);
  return summary->totals.of[cost] != 0;
}

static struct figure cost_figure(const struct summary *summary, enum cost cost) {
  uint64_t total = summary->totals.of[cost];
  return estimated_costs(summary->profile) >> cost & 1 ? figure_estimate(figure_brief_count(total))
                                                       : figure_count(total);
}

static void summarize_counts(struct summary *summary) {
  const uint64_t *total = summary->totals.of;
  add_total(summary, COST_IR, "instruction");
  add_total(summary, COST_DR, "load");
  add_total(summary, COST_DW, "store");
  if (add_total(summary, COST_ALLOC_COUNT, "allocation"))
    text_format(&summary->words, " of %s", figure_bytes(total[COST_ALLOC_SIZE]).text);
  if (add_total(summary, COST_SYS_COUNT, "system call"))
    text_format(&summary->words, " in %s ms", figure_ratio(total[COST_SYS_TIME], 1000000, 1).text);
  if (profile_measures(summary->profile, COST_TLB1_MISSES))
    text_format(&summary->words, ", %s TLB miss%s", cost_figure(summary, COST_TLB1_MISSES).text,
                total[COST_TLB1_MISSES] == 1 ? "" : "es");
  if (profile_measures(summary->profile, COST_TLB2_MISSES))
    text_format(&summary->words, " (%s in both levels)",
                cost_figure(summary, COST_TLB2_MISSES).text);
  summary_paragraph(summary, "Counted");
}

static void summarize_imbalance(struct summary *summary) {
  const struct profile *profile = summary->profile;
  row_id count = profile_rank_count(profile);
  if (count < 2)
    return;
  const struct rank_row *least = profile_rank(profile, 1), *most = least;
  for (row_id id = 2; id <= count; id++) {
    const struct rank_row *rank = profile_rank(profile, id);
    least = rank->total.of[COST_IR] < least->total.of[COST_IR] ? rank : least;
    most = rank->total.of[COST_IR] > most->total.of[COST_IR] ? rank : most;
  }
  uint64_t mean = summary->totals.of[COST_IR] / count;
  text_format(
      &summary->words, "%s ran %s times the mean of instructions, and %s %s times",
      profile_string(profile, most->name), figure_ratio(most->total.of[COST_IR], mean, 2).text,
      profile_string(profile, least->name), figure_ratio(least->total.of[COST_IR], mean, 2).text);
  summary_paragraph(summary, "Imbalance");
}

static void summarize_footprint(struct summary *summary) {
  const struct profile *profile = summary->profile;
  const struct footprint_row *all = NULL;
  uint64_t threads = 0, sum = 0;
  for (row_id id = 1; id <= profile_footprint_count(profile); id++) {
    const struct footprint_row *row = profile_footprint(profile, id);
    if (row->thread == ALL_THREADS) {
      all = row;
    } else {
      threads++;
      sum += footprint_chunks(row) * row->chunk_size;
    }
  }
  if (!all)
    return;
  uint64_t loaded = all->load + all->load_store + all->load_code + all->load_store_code;
  uint64_t stored = all->store + all->load_store + all->store_code + all->load_store_code;
  uint64_t code = all->code + all->load_code + all->store_code + all->load_store_code;
  text_format(&summary->words, "%s: %s loaded, %s stored, %s code",
              figure_bytes(footprint_chunks(all) * all->chunk_size).text,
              figure_bytes(loaded * all->chunk_size).text,
              figure_bytes(stored * all->chunk_size).text,
              figure_bytes(code * all->chunk_size).text);
  if (threads > 1)
    text_format(&summary->words, "; that is the union of %" PRIu64 " threads, whose sum is %s",
                threads, figure_bytes(sum).text);
  summary_paragraph(summary, "Footprint");
}

static void summarize_working_set(struct summary *summary) {
  const struct profile *profile = summary->profile;
  struct working_set_row key = {.access = profile_find_string(profile, "either")};
  row_id id = profile_find_working_set(profile, key);
  if (!id || profile_footprint_count(profile))
    return;
  text_format(&summary->words, "%s, the working set of the whole run",
              figure_bytes(profile_working_set(profile, id)->max).text);
  summary_paragraph(summary, "Touched");
}

void summarize_run(struct summary *summary) {
  describe_process(summary);
  summarize_counts(summary);
  summarize_imbalance(summary);
  summarize_footprint(summary);
  summarize_working_set(summary);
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
