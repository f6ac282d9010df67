/* The findings, as rows and as a compiler's warnings. */
#ifndef CLI_VIEWS_FINDINGS_H
#define CLI_VIEWS_FINDINGS_H

#include "cli/rows.h"

json_t *finding_rows(const struct profile *profile);

/* In the form that editors and CI logs know from gcc. */
void print_warnings(const json_t *rows);

#endif
