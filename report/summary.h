/* What the sections of the summary share. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "profile/queries.h"
#include "report/cost_model.h"
#include "report/figures.h"
#include "report/layout.h"
#include "support/sort.h"

enum { LONGEST_LIST = 5, LABEL_COLUMNS = 11 };

struct summary {
  struct text *out; /* the part that is being written */
  const struct profile *profile;
  struct text words; /* the paragraph or line being put together */
  struct costs totals;
  struct run_cycles cycles;
};

/* Writes out `words`, if there are any, as a list of phrases behind the label. */
void summary_paragraph(struct summary *summary, const char *label);
/* Adds "1 load" or "2 loads" to `words`. */
void summary_count(struct summary *summary, uint64_t count, const char *noun);
/* Appends "file.c:12", or the function's name where there is no line. */
void describe_place(struct text *out, const struct profile *profile, row_id place);

void summarize_run(struct summary *summary);
void summarize_caches(struct summary *summary);
void summarize_objects(struct summary *summary);
void summarize_omissions(struct summary *summary);

/* ends[n] is the length of the text that shows the first n source lines. */
struct line_list {
  size_t count, ends[1 + LONGEST_LIST];
};

/* The costliest lines, or beside findings the hot ones that those leave out. */
void summarize_lines(struct summary *summary, struct line_list *list);

/* Each of these writes nothing, or a heading and up to LONGEST_LIST items, of one line each. */
void summarize_verdicts(struct summary *summary);
void summarize_dependences(struct summary *summary);

#endif
