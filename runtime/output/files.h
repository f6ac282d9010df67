/* Files, as a guest may use them. Each function returns 0 or an error number, and may change errno.
 */
#ifndef RUNTIME_OUTPUT_FILES_H
#define RUNTIME_OUTPUT_FILES_H

#include "support/text.h"

/* Notes which file is the standard error. */
void files_start(void);

/* Both write all of the bytes or none. */
int file_append(const char *path, const void *bytes, size_t size);
int file_replace(const char *path, const void *bytes, size_t size);

/* Appends the first kilobyte. */
int file_read_start(const char *path, struct text *contents);

/* Like mkdir -p, but gives EEXIST if the folder was there. */
int folder_make(const char *path);

/* In English, as looking up a translation is not safe in a signal handler. */
const char *error_sentence(int error);

#endif
