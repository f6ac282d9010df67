/* The files that a run leaves, as text. All of this is safe in a signal handler. */
#ifndef REPORT_FILES_H
#define REPORT_FILES_H

#include "profile/profile.h"
#include "support/text.h"

void write_profile_json(struct text *out, const struct profile *profile);
void write_callgrind(struct text *out, const struct profile *profile);
void write_footprint(struct text *out, const struct profile *profile);
void write_summary(struct text *out, const struct profile *profile);

/* Parts of callgrind.out that Cachegrind's format shares: the desc: and cmd: lines, the events:
 * line, and the rest of a line after its position. */
void write_descriptions(struct text *out, const struct profile *profile);
void write_event_names(struct text *out, const struct profile *profile);
void write_cost_line(struct text *out, uint64_t measured, const struct costs *costs);

/* One finding, laid out as in the summary. */
void write_finding(struct text *out, const struct profile *profile, row_id finding, size_t number);

#endif
