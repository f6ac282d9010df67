/* What the sections of the summary share. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "report/figures.h"
#include "report/layout.h"
#include "report/queries.h"
#include "support/sort.h"

enum { LONGEST_LIST = 5 };

struct summary {
  struct text *out;
  const struct profile *profile;
  struct text words; /* the paragraph or line being put together */
  struct costs totals;
  size_t list_length; /* shorter when there is more else to show */
};

/* Writes out `words`, if there are any, as a paragraph behind the label. */
void summary_paragraph(struct summary *summary, const char *label);
/* Appends "file.c:12", or the function's name where there is no line. */
void describe_place(struct text *out, const struct profile *profile, row_id place);

void summarize_caches(struct summary *summary);
void summarize_lines(struct summary *summary);
void summarize_loops(struct summary *summary);

#endif
