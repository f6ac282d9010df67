/* Strings, and lists of them. */
#include "wrappers/wrapper.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void words_add(struct words *words, const char *word) {
  char **items = reallocarray(words->items, words->count + 2, sizeof *items);
  if (!items)
    err(EXIT_FAILURE, NULL);
  items[words->count++] = (char *)word;
  items[words->count] = NULL;
  words->items = items;
}

char *format(const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  char *text;
  int length = vasprintf(&text, pattern, values);
  va_end(values);
  if (length < 0)
    err(EXIT_FAILURE, NULL);
  return text;
}
