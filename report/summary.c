/* The summary: one screen, with a section for each analysis that left something to say. */
#include "report/summary.h"

#include "report/files.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_FINDINGS = 3, MOST_UNSEEN = 3, MOST_NOTES = 5, LABEL_COLUMNS = 11, NAME_COLUMNS = 40 };

void summary_paragraph(struct summary *summary, const char *label) {
  char padded[LABEL_COLUMNS + 1] = {0};
  memset(padded, ' ', LABEL_COLUMNS);
  memcpy(padded, label, strnlen(label, LABEL_COLUMNS));
  if (text_size(&summary->words))
    layout_paragraph(summary->out, padded, text_string(&summary->words));
  text_clear(&summary->words);
}

void describe_place(struct text *out, const struct profile *profile, row_id place) {
  const struct place_row *row = profile_place(profile, place);
  if (row->line)
    text_format(out, "%s:%" PRIu64, base_name(profile_string(profile, row->file)), row->line);
  else
    layout_name(out, place_function(profile, place), NAME_COLUMNS);
}

static void add_fact(struct summary *summary, const char *before, const char *name,
                     const char *after) {
  const char *value = profile_get_fact(summary->profile, name);
  if (*value)
    text_format(&summary->words, "%s%s%s%s", text_size(&summary->words) ? ", " : "", before, value,
                after);
}

static bool fact_is(const struct summary *summary, const char *name, const char *value) {
  return strcmp(profile_get_fact(summary->profile, name), value) == 0;
}

static void summarize_run(struct summary *summary) {
  layout_fit(&summary->words, profile_get_fact(summary->profile, "command"),
             SCREEN_COLUMNS - LABEL_COLUMNS);
  summary_paragraph(summary, "memprof:");
  add_fact(summary, "", "view", " view");
  add_fact(summary, "rank ", "rank", "");
  if (profile_rank_count(summary->profile) > 1)
    text_format(&summary->words, ", %" PRIu64 " processes merged",
                profile_rank_count(summary->profile));
  add_fact(summary, "", "ended", "");
  add_fact(summary, "label \"", "label", "\"");
  add_fact(summary, "", "measured_share", " of the instructions measured");
  summary_paragraph(summary, "Run");
  const uint64_t *total = summary->totals.of;
  text_format(&summary->words, "%s instructions, %s loads, %s stores",
              figure_short_count(total[COST_IR]).text, figure_short_count(total[COST_DR]).text,
              figure_short_count(total[COST_DW]).text);
  if (profile_measures(summary->profile, COST_ALLOC_COUNT))
    text_format(&summary->words, ", %s allocations of %s",
                figure_count(total[COST_ALLOC_COUNT]).text,
                figure_bytes(total[COST_ALLOC_SIZE]).text);
  if (profile_measures(summary->profile, COST_SYS_COUNT))
    text_format(&summary->words, ", %s system calls in %s ms",
                figure_count(total[COST_SYS_COUNT]).text,
                figure_ratio(total[COST_SYS_TIME], 1000000, 1).text);
  if (profile_measures(summary->profile, COST_TLB1_MISSES))
    text_format(&summary->words, ", %s TLB misses", figure_count(total[COST_TLB1_MISSES]).text);
  if (profile_measures(summary->profile, COST_TLB2_MISSES))
    text_format(&summary->words, " (%s in both levels)",
                figure_count(total[COST_TLB2_MISSES]).text);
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

void write_finding(struct text *out, const struct profile *profile, row_id finding, size_t number) {
  enum { SHARE_COLUMN = 49 };
  const struct finding_row *row = profile_finding(profile, finding);
  const char *share = profile_string(profile, row->share);
  struct text line = {0};
  text_format(&line, "%zu. %s", number, profile_string(profile, row->title));
  size_t used = layout_fit(out, text_string(&line), SCREEN_COLUMNS);
  if (*share) {
    size_t width = min_u64(columns_of(share), SCREEN_COLUMNS);
    size_t column = min_u64(max_u64(SHARE_COLUMN, used + 2), SCREEN_COLUMNS - width);
    if (column <= used) {
      text_add(out, "\n");
      used = 0;
    }
    layout_spaces(out, column - used);
    layout_fit(out, share, width);
  }
  text_add(out, "\n");
  text_clear(&line);
  describe_place(&line, profile, row->place);
  if (profile_place(profile, row->place)->line) {
    text_add(&line, " in ");
    layout_name(&line, place_function(profile, row->place), NAME_COLUMNS);
  }
  layout_paragraph(out, "   ", text_string(&line));
  if (row->data)
    layout_paragraph(out, "   data  ", profile_string(profile, row->data));
  layout_paragraph(out, "   why   ", profile_string(profile, row->evidence));
  layout_paragraph(out, "   fix   ", profile_string(profile, row->advice));
  out->truncated |= line.truncated;
  text_release(&line);
}

static void summarize_findings(struct summary *summary) {
  const struct profile *profile = summary->profile;
  struct ranked top[MOST_FINDINGS];
  size_t count = 0;
  for (row_id id = 1; id <= profile_finding_count(profile); id++)
    count = keep_heaviest(top, count, MOST_FINDINGS,
                          (struct ranked){profile_finding(profile, id)->cost, id});
  for (size_t index = 0; index < count; index++) {
    text_add(summary->out, index ? "" : "\n");
    write_finding(summary->out, profile, top[index].id, index + 1);
  }
  if (count < profile_finding_count(profile))
    text_format(summary->out, "%" PRIu64 " more in `memprof report findings`\n",
                profile_finding_count(profile) - count);
}

static void summarize_unseen(struct summary *summary) {
  const struct profile *profile = summary->profile;
  struct ranked top[MOST_UNSEEN];
  size_t count = 0;
  uint64_t calls = 0;
  for (row_id id = 1; id <= profile_unseen_call_count(profile); id++) {
    struct ranked callee = {profile_unseen_call(profile, id)->count, id};
    calls += callee.weight;
    count = keep_heaviest(top, count, MOST_UNSEEN, callee);
  }
  if (!calls)
    return;
  text_format(&summary->words, "accesses in %s call%s of ", figure_count(calls).text,
              calls == 1 ? "" : "s");
  for (size_t index = 0; index < count; index++) {
    text_add(&summary->words, index ? ", " : "");
    layout_name(&summary->words,
                profile_string(profile, profile_unseen_call(profile, top[index].id)->callee),
                NAME_COLUMNS);
  }
  if (count < profile_unseen_call_count(profile))
    text_format(&summary->words, " and %" PRIu64 " more",
                profile_unseen_call_count(profile) - count);
  summary_paragraph(summary, "Unseen");
}

static void note_if(struct summary *summary, bool applies, const char *note) {
  if (applies)
    text_add(&summary->words, note);
  summary_paragraph(summary, "Note");
}

static void summarize_notes(struct summary *summary) {
  const struct profile *profile = summary->profile;
  note_if(summary, profile->truncated, "Memory ran out while reporting, so rows are missing.");
  note_if(summary, fact_is(summary, "debug_info", "no"),
          "Compile with -g to get lines, variables and verdicts.");
  note_if(summary, fact_is(summary, "debug_info", "partial"),
          "Some code has no lines: compile all of it with -g.");
  note_if(summary, fact_is(summary, "lto", "yes"),
          "With -flto, this is the code before the link-time optimiser.");
  row_id count = profile_note_count(profile);
  for (row_id id = 1; id <= min_u64(count, MOST_NOTES); id++) {
    const struct note_row *note = profile_note(profile, id);
    text_add(&summary->words, profile_string(profile, note->text));
    if (note->count > 1)
      text_format(&summary->words, " (%s times)", figure_count(note->count).text);
    summary_paragraph(summary, "Note");
  }
  if (count > MOST_NOTES)
    text_format(&summary->words, "%" PRIu64 " more in `memprof report notes`", count - MOST_NOTES);
  summary_paragraph(summary, "Note");
}

/* Findings say more than the lists do, and push them off the screen. */
static size_t list_length(const struct profile *profile) {
  if (profile_finding_count(profile))
    return 0;
  return profile_verdict_count(profile) || profile_dep_count(profile) ? 3 : LONGEST_LIST;
}

void write_summary(struct text *out, const struct profile *profile) {
  struct summary summary = {.out = out,
                            .profile = profile,
                            .totals = profile_totals(profile),
                            .list_length = list_length(profile)};
  summarize_run(&summary);
  summarize_imbalance(&summary);
  summarize_footprint(&summary);
  summarize_working_set(&summary);
  summarize_caches(&summary);
  summarize_lines(&summary);
  summarize_findings(&summary);
  text_add(out, "\n");
  summarize_loops(&summary);
  summarize_unseen(&summary);
  summarize_notes(&summary);
  add_fact(&summary, "", "folder", "");
  summary_paragraph(&summary, "Output");
  out->truncated |= summary.words.truncated;
  text_release(&summary.words);
}
