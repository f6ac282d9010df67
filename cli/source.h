/* Finds and reads the source files that a profile names, which may since have moved. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "support/text.h"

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

#endif
