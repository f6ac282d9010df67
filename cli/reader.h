/* Reads profile.json, which may have come from anywhere. */
#ifndef CLI_READER_H
#define CLI_READER_H

#include "profile/profile.h"

/* Of the tree, and of inlining. No program's stack has so many different functions. */
enum { DEEPEST_NESTING = 20000 };

/* Fills an empty profile, in which every string and row that is referred to then exists. Otherwise
 * returns false and appends the reason, worded to follow the file's name. Tables, columns and
 * events that this version does not know are passed over, and those that are absent stay empty. */
bool read_profile(struct profile *profile, const char *bytes, size_t size, struct text *problem);

#endif
