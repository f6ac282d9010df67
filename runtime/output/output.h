/* Files in the output folder, and messages on the standard error.
 *
 * No descriptor stays open between calls, so the program may close, reuse or chdir as it likes.
 * After a fork, names refer to the child's own folder, which starts empty. Everything here keeps
 * errno and is safe in a signal handler. */
#ifndef RUNTIME_OUTPUT_OUTPUT_H
#define RUNTIME_OUTPUT_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

/* Both take the name of a file in the output folder, and are for tasks and analyses' callbacks.
 * False if the bytes were not written, in which case none were and the user has been told. Each
 * call opens the file, so pass large pieces. */
bool output_append(const char *name, const void *bytes, size_t size);
bool output_replace(const char *name, const void *bytes, size_t size);

/* Prints on the standard error that the process started with, unless that has gone. */
void output_print(const char *string);
/* Whether output_print reaches a terminal, and this is not an MPI rank other than 0. */
bool output_is_terminal(void);

#endif
