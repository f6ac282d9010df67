/* Whether the figures of two profiles mean the same. */
#ifndef CLI_COMPARE_H
#define CLI_COMPARE_H

#include "profile/profile.h"

/* The first setting that differs and changes what is counted, such as "caches"; NULL if none does.
 */
const char *differing_setting(const struct profile *a, const struct profile *b);

/* Fails, and says why, if the two are of different versions of the format. */
void require_same_version(const struct profile *a, const char *a_path, const struct profile *b,
                          const char *b_path);

#endif
