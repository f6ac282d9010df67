/* Compares the names that people type with the ones that exist. */
#ifndef SETTINGS_NAMES_H
#define SETTINGS_NAMES_H

#include "settings/slice.h"
#include "support/languages.h"

/* Whether a function's name matches a pattern with * and ?. A C++ name matches with or without its
 * parameters, template arguments and return type. */
bool pattern_matches(struct slice pattern, struct slice name);
/* Likewise, by the rules of the function's language. Where case does not count, neither does a
 * procedure's module or host. */
bool procedure_matches(struct slice pattern, const char *name, const struct language *language);
/* Likewise for any of a comma list of patterns. */
bool name_matches(const char *patterns, const char *name, const struct language *language);

/* Whether the whole of a path matches such a pattern. */
bool path_matches(struct slice pattern, const char *path);

enum { LONGEST_PLAIN_NAME = 1024 };

/* A C++ name as `ns::name`, built in the buffer, and cut short if it does not fit. */
struct slice plain_name(struct slice name, char buffer[static LONGEST_PLAIN_NAME]);

/* How many letters must be added, dropped, changed or swapped, ignoring their case. Only the start
 * of a very long name counts. */
unsigned edit_distance(struct slice from, struct slice to);

#endif
