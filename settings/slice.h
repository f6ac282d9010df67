/* A piece of what the user typed, and the ways to read one. Letter case and spaces at either end
 * never matter, and nothing depends on the locale. */
#ifndef SETTINGS_SLICE_H
#define SETTINGS_SLICE_H

#include "support/text.h"

struct slice {
  const char *begin, *end;
};

static inline size_t slice_size(struct slice slice) { return (size_t)(slice.end - slice.begin); }
static inline bool slice_is_empty(struct slice slice) { return slice.begin == slice.end; }
static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline int to_lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

/* Both trim the spaces. */
struct slice slice_between(const char *begin, const char *end);
struct slice slice_of(const char *string);

bool slices_are_equal(struct slice a, struct slice b);
bool slice_is(struct slice slice, const char *word);
/* Removes a prefix if it is there. */
bool slice_take(struct slice *slice, const char *prefix);
/* Removes the leading digits and points, and returns them. */
struct slice slice_take_number(struct slice *slice);

/* Moves the next item of a list to *item; false when there is none left. An empty list has one
 * empty item. A separator is part of a C++ name if it lies within brackets or is half of "::". */
bool slice_split(struct slice *list, char separator, struct slice *item);

/* These read the whole slice, and are false if it is not a number or is too large. */
bool slice_to_decimal(struct slice slice, uint64_t *value);
/* With or without 0x. */
bool slice_to_hexadecimal(struct slice slice, uint64_t *value);
/* Such as 2 or 1.25, times the unit and rounded down. A unit of 1 allows no fraction. */
bool slice_to_scaled(struct slice slice, uint64_t unit, uint64_t *value);
/* Such as 512, 32K, 1.25 MiB or 2gb, in powers of 1024, rounded down. */
bool slice_to_size(struct slice slice, uint64_t *value);

/* NULL without memory. */
const char *slice_copy(struct slice slice, struct arena *arena);
/* Appends it in double quotes, with control characters escaped so that it stays on one line. */
void slice_quote(struct slice slice, struct text *text);

#endif
