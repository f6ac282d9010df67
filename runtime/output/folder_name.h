/* The name of the output folder: MEMPROF_OUT with its placeholders filled in. */
#ifndef RUNTIME_OUTPUT_FOLDER_NAME_H
#define RUNTIME_OUTPUT_FOLDER_NAME_H

#include "support/text.h"

enum { NO_RANK = -1 };

/* Both are read once, by folder_name_read. */
long mpi_rank(void);
const char *host_name(void);

/* Everything is filled in but the pid, which a forked child has to do again. */
struct folder_name {
  struct text pieces; /* with a null byte wherever the pid goes */
  bool has_pid;
};

/* NULL, or what is wrong with the pattern. */
const char *folder_name_read(struct folder_name *name, const char *pattern);
void folder_name_write(struct text *out, const struct folder_name *name, long pid);

#endif
