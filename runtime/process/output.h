/* What the rest of the runtime may ask of the process layer: files, messages, dumps and signals.
 *
 * No descriptor stays open between calls, so the program may close, reuse or chdir as it likes.
 * After a fork, names refer to the child's own folder, which starts empty. Everything here keeps
 * errno and is safe in a signal handler. */
#ifndef RUNTIME_PROCESS_OUTPUT_H
#define RUNTIME_PROCESS_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

struct thread;

/* The fact "ended" of a dump. */
#define STILL_RUNNING "still running"

/* Both take the name of a file in the output folder, and are for tasks and analyses' callbacks.
 * False if the bytes were not written, in which case none were and the user has been told. Each
 * call opens the file, so pass large pieces. */
bool output_append(const char *name, const void *bytes, size_t size);
bool output_replace(const char *name, const void *bytes, size_t size);

/* Prints on the standard error that the process started with, unless that has gone. */
void output_print(const char *string);
/* Whether output_print reaches a terminal, and this is not an MPI rank other than 0. */
bool output_is_terminal(void);

/* For a task of `thread`, outside threads_stop: writes everything counted so far into the folder
 * dump.N, from 1, within the output folder. The label may be NULL. */
void process_dump(struct thread *thread, const char *label);

/* Has `handler` called for this signal, in place of its default action and before any handler of
 * the program. It runs in a signal handler, but never while its thread is in the runtime, so it
 * may use thread_require and thread_run. False if the signal cannot be caught. May be called before
 * process_start. */
bool signals_claim(int number, void (*handler)(int number));

#endif
