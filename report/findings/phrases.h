/* Parts of sentences that several kinds of finding need. */
#ifndef REPORT_FINDINGS_PHRASES_H
#define REPORT_FINDINGS_PHRASES_H

#include "report/figures.h"
#include "report/findings/draft.h"

/* Marks a figure that comes from the sample, if there is one. */
struct figure sampled(const struct draft *draft, struct figure figure);

/* "a, b, c" */
void say_object_names(struct text *out, const struct draft *draft);
/* "readings, 11.0 MiB, allocated at line 34" */
void say_objects(struct text *out, const struct draft *draft);
/* "the loop at line 26", with the file if that is not the finding's */
void say_loop(struct text *out, const struct draft *draft, const struct named_loop *loop);
/* "the loops at lines 25, 26 and 27" */
void say_loops(struct text *out, const struct draft *draft, const struct named_loop *loops,
               int count);
/* What stands before an item in "a, b and c". */
void say_separator(struct text *out, int index, int count);
/* "8 B of each 64 B line" */
void say_bytes_used(struct text *out, const struct draft *draft, int depth);

#endif
