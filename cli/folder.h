/* Finds and loads what a run left. These fail with a message where they cannot. */
#ifndef CLI_FOLDER_H
#define CLI_FOLDER_H

#include "cli/reader.h"

/* The folder in the current one whose profile is newest, or the current one itself. Says which on
 * stderr. */
const char *newest_folder(void);

/* `path` is a folder or its profile.json, or NULL for newest_folder. Returns when the profile was
 * written, in seconds since the epoch. */
int64_t load_profile(struct profile *profile, const char *path);
int64_t load_profile_part(struct profile *profile, const char *path, struct reading reading);

/* Appends a regular file's contents and sets *modified, or returns what went wrong. */
const char *read_file(const char *path, struct text *contents, int64_t *modified);

#endif
