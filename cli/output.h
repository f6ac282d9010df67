/* Where the command's words go, and how it gives up. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "support/text.h"

#include <stdio.h>
#include <sys/stat.h>

/* As for diff(1), 1 is kept for a difference. */
enum { STATUS_REGRESSED = 1, STATUS_TROUBLE = 2 };

/* One line on stderr. Names within it may hold any bytes. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* These fail when memory runs out. What they return is for free(). */
void *must(void *allocated) __attribute__((returns_nonnull));
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
char *format_string(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Sends stdout to a file, unless the path is NULL or "-". A file that exists is replaced only by
 * finish_output, and so not if the command fails. */
void redirect_output(const char *path);
/* Notes a file that the command reads, and fails if that is its output, now or later. */
void protect_input(const char *path, const struct stat *status);
/* Fails if the command has read this file. */
void refuse_to_overwrite_input(const char *path);
/* Fails if anything could not be written. */
void finish_output(void);
/* Writes the text to stdout and releases it. */
void print_text(struct text *text);
/* With control characters and bytes that are not UTF-8 replaced. */
void print_printable(const char *string);

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_RED, STYLE_GREEN, STYLE_YELLOW };
enum colour { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

void set_colour(enum colour when);
/* The escape sequence that starts a style on stdout, or "" without colour. */
const char *style(enum style style);

#endif
