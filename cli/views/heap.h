/* The heap's blocks, by allocation site and by calling context. */
#ifndef CLI_VIEWS_HEAP_H
#define CLI_VIEWS_HEAP_H

#include "cli/rows.h"

json_t *heap_site_rows(const struct profile *profile);
json_t *heap_context_rows(const struct profile *profile);

#endif
