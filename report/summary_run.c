/* The summary's first lines: what ran, and how much it touched. */
#include "report/summary.h"

#include <inttypes.h>
#include <string.h>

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
