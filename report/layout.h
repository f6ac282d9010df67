/* Names and sentences for a terminal. A name may hold any bytes: control characters, and bytes that
 * are not UTF-8, are shown as '?'. Each character is taken to be one column wide. */
#ifndef REPORT_LAYOUT_H
#define REPORT_LAYOUT_H

#include "support/text.h"

enum { SCREEN_COLUMNS = 80 };

/* The bytes in the first character, or 0 if the string is empty or does not start with UTF-8. */
size_t utf8_length(const char *string);
size_t columns_of(const char *string);

void layout_spaces(struct text *out, size_t count);
void layout_printable(struct text *out, const char *string);
/* In at most `columns`, ending in "..." if it was cut. Returns the columns used. */
size_t layout_fit(struct text *out, const char *string, size_t columns);
/* As layout_fit, but a long C++ name first loses its template arguments and parameters. */
size_t layout_name(struct text *out, const char *name, size_t columns);
/* `label`, then `body` wrapped to the screen and indented as far as the label reaches. */
void layout_paragraph(struct text *out, const char *label, const char *body);
/* Likewise for a list, whose lines end at a comma or a semicolon if they can. */
void layout_phrases(struct text *out, const char *label, const char *body);

#endif
