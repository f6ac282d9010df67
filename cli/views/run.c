/* The run as a whole: its summary, its findings, and the processes of a merged profile. */
#include "cli/views/views.h"

#include "cli/output.h"
#include "cli/views/findings.h"
#include "report/files.h"

#include <string.h>

static json_t *summary_rows(const struct profile *profile) {
  json_t *row = json_object(), *notes = json_array();
  for (row_id id = 1; id <= profile_fact_count(profile); id++) {
    json_t *fact = plain_row(profile, TABLE_facts, profile_fact(profile, id));
    json_object_set(row, get_string(fact, "name"), json_object_get(fact, "value"));
    json_decref(fact);
  }
  struct costs totals = profile_totals(profile);
  set_costs(row, profile, &totals, false);
  for (row_id id = 1; id <= profile_footprint_count(profile); id++) {
    const struct footprint_row *footprint = profile_footprint(profile, id);
    if (footprint->thread == ALL_THREADS)
      set_count(row, "footprint", footprint_chunks(footprint) * footprint->chunk_size);
  }
  for (row_id id = 1; id <= profile_note_count(profile); id++)
    json_array_append_new(notes,
                          string_value(profile_string(profile, profile_note(profile, id)->text)));
  set_value(row, "caches", plain_rows(profile, TABLE_caches));
  set_value(row, "notes", notes);
  return json_pack("[o]", row);
}

/* The first line of each finding stands out. */
static void print_highlighted(struct text *text) {
  for (const char *line = text_string(text), *end; (end = strchr(line, '\n')); line = end + 1) {
    size_t digits = strspn(line, "0123456789");
    bool is_title = digits && line[digits] == '.';
    printf("%s%.*s%s\n", is_title ? style(STYLE_BOLD) : "", (int)(end - line), line,
           is_title ? style(STYLE_PLAIN) : "");
  }
  text_release(text);
}

static void print_summary(const struct profile *profile, const json_t *rows) {
  (void)rows;
  struct text text = {0};
  write_summary(&text, profile);
  print_highlighted(&text);
}

static void print_findings(const struct profile *profile, const json_t *rows) {
  struct text text = {0};
  for (size_t index = 0; index < json_array_size(rows); index++) {
    text_add(&text, index ? "\n" : "");
    write_finding(&text, profile, get_count(json_array_get(rows, index), "id"), index + 1);
  }
  print_highlighted(&text);
}

static json_t *rank_rows(const struct profile *profile) {
  json_t *rows = plain_rows(profile, TABLE_ranks);
  uint64_t count = profile_rank_count(profile), total = profile_totals(profile).of[COST_IR];
  for (row_id id = 1; id <= count; id++) {
    double own = (double)profile_rank(profile, id)->total.of[COST_IR];
    set_value(row_at(rows, id), "over_mean",
              total ? json_real(own * (double)count / (double)total) : json_null());
  }
  return rows;
}

/* A process that never ran a function spent nothing in it. */
static json_t *imbalance_rows(const struct profile *profile) {
  json_t *rows = json_array();
  uint64_t processes = max_u64(profile_rank_count(profile), 1);
  for (row_id id = 1; id <= profile_spread_count(profile); id++) {
    const struct spread_row *spread = profile_spread(profile, id);
    json_t *row = plain_row(profile, TABLE_spreads, spread);
    double mean = (double)spread->total / (double)processes;
    set_count(row, "min", spread->processes < processes ? 0 : spread->min);
    set_count(row, "mean", spread->total / processes);
    set_value(row, "over_mean", mean ? json_real((double)spread->max / mean) : json_null());
    set_value(row, "excess", json_real((double)spread->max - mean));
    json_array_append_new(rows, row);
  }
  return rows;
}

const struct view run_views[] = {
    {.name = "summary",
     .help = "What the run printed when it ended.",
     .rows = summary_rows,
     .print = print_summary},
    {.name = "findings",
     .help = "Problems, their causes and what to change, costliest first.",
     .analysis = "causes",
     .rows = finding_rows,
     .order = "cost",
     .print = print_findings},
    {.name = "notes",
     .help = "What was not seen, or not exactly.",
     .table = TABLE_notes,
     .columns = (const struct shown[]){{"count", AS_VALUE, NULL}, {"text", AS_VALUE, "note"}, {0}}},
    {.name = "unseen",
     .help = "Calls out of instrumented code whose accesses are not modelled.",
     .table = TABLE_unseen_calls,
     .order = "count",
     .columns =
         (const struct shown[]){{"count", AS_VALUE, "calls"}, {"callee", AS_NAME, NULL}, {0}}},
    {.name = "unseen-time",
     .help = "The estimated time in calls out of instrumented code, by callee and calling line.",
     .table = TABLE_unseen_times,
     .order = "cycles",
     .columns = (const struct shown[]){{"cycles", AS_VALUE, "~cycles"},
                                       {"count", AS_VALUE, "calls"},
                                       {"untimed", AS_VALUE, NULL},
                                       {"callee", AS_NAME, NULL},
                                       {"file", AS_WHERE, "where"},
                                       {0}}},
    {.name = "ranks",
     .help = "The processes of a merged profile.",
     .rows = rank_rows,
     .order = "Ir",
     .columns = (const struct shown[]){{"over_mean", AS_VALUE, "Ir/mean"},
                                       {OWN_EVENTS, AS_VALUE, NULL},
                                       {"name", AS_VALUE, "process"},
                                       {0}}},
    {.name = "imbalance",
     .help = "How each function's instructions vary between those processes.",
     .rows = imbalance_rows,
     .order = "excess",
     .columns = (const struct shown[]){{"min", AS_VALUE, NULL},
                                       {"mean", AS_VALUE, NULL},
                                       {"max", AS_VALUE, NULL},
                                       {"over_mean", AS_VALUE, "max/mean"},
                                       {"function", AS_NAME, NULL},
                                       {0}},
     .remark = "Figures are a function's own instructions in one process."},
    {0},
};
