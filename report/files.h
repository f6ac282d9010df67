/* The files that a run leaves, as text. All of this is safe in a signal handler. */
#ifndef REPORT_FILES_H
#define REPORT_FILES_H

#include "report/profile.h"
#include "support/text.h"

void write_profile_json(struct text *out, const struct profile *profile);
void write_callgrind(struct text *out, const struct profile *profile);
void write_footprint(struct text *out, const struct profile *profile);
void write_summary(struct text *out, const struct profile *profile);

#endif
