/* The source files that a profile names, which may since have moved. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "profile/profile.h"

/* Where to look first. Zero-initialise it. */
struct source_folders {
  struct vector paths;
};

void add_source_folder(struct source_folders *folders, const char *path);

struct source {
  struct text contents;
  int64_t modified; /* in seconds since the epoch */
};

/* Tries each folder with the whole path and then with ever less of its start, and last the path
 * itself. False if none of those is a readable, regular file. The caller releases the contents. */
bool read_source(const char *path, const struct source_folders *folders, struct source *source);

/* Moves each place that was inlined from a system header to the line that inlined it. Several
 * places may then be equal, so none may be added or looked up afterwards. */
void leave_system_headers(struct profile *profile);

#define HEADERS_FLAG(key)                                                                          \
  { "headers", key, NULL, "Keep code that was inlined from system headers at their lines." }

#endif
