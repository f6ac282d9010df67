/* A profile is nearly all rows of numbers, for which a JSON library's tree of values takes twenty
 * times their size. So the library gets only an outline of the document, in which each table's rows
 * are replaced by where they lie, and a cursor reads those in place. */
#ifndef CLI_OUTLINE_H
#define CLI_OUTLINE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

struct document {
  const char *bytes;
  size_t size;
  bool is_mapped; /* from a file, so that its pages can be given back once they are read */
};

struct cursor {
  const char *at, *end;
};

/* NULL if the document is not JSON. */
json_t *outline_of(struct document document);
/* False unless this value of the outline stands for an array, at whose `[` the cursor then is. */
bool outline_rows(struct document document, const json_t *value, struct cursor *cursor);
/* The bytes before `end` will not be read again soon. */
void document_passed(struct document document, const char *end);

/* All these pass over white space first, and return false if something else comes next. */
static inline bool cursor_take(struct cursor *cursor, char wanted) {
  const char *at = cursor->at;
  while (at < cursor->end && (*at == '\n' || *at == ' ' || *at == '\r' || *at == '\t'))
    at++;
  bool is_next = at < cursor->end && *at == wanted;
  cursor->at = at + is_next;
  return is_next;
}

static inline bool cursor_integer(struct cursor *cursor, uint64_t *value) {
  enum { MOST_DIGITS = 19 };
  bool is_negative = cursor_take(cursor, '-');
  const char *first = cursor->at, *at = first;
  uint64_t size = 0;
  for (; at < cursor->end && *at >= '0' && *at <= '9'; at++)
    size = 10 * size + (uint64_t)(*at - '0');
  cursor->at = at;
  *value = is_negative ? -size : size;
  return at > first && at - first <= MOST_DIGITS && size <= (uint64_t)INT64_MAX + is_negative &&
         at < cursor->end && *at != '.' && *at != 'e' && *at != 'E';
}

/* Passes over any value, up to the comma or bracket behind it. */
void cursor_skip_value(struct cursor *cursor);

#endif
