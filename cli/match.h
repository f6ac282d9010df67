/* Pairs the functions, loops or objects of two profiles, between which the source has changed. */
#ifndef CLI_MATCH_H
#define CLI_MATCH_H

#include <jansson.h>

/* Takes rows from function_rows, loop_rows or object_rows, and leaves them to the caller. Returns
 * an array of {"before": row or null, "after": row or null}, with each row in exactly one. */
json_t *match_rows(const json_t *before, const json_t *after);

#endif
