#include "cli/outline.h"

#include "support/text.h"

#include <string.h>
#include <sys/mman.h>

/* Within the document, its tables, and one table. */
enum { ROWS_DEPTH = 3 };

static const char *behind_string(const char *quote, const char *end) {
  const char *at = quote + 1;
  while (at < end && *at != '"')
    at += *at == '\\' && at + 1 < end ? 2 : 1;
  return at + (at < end);
}

static int nesting_change(char byte) {
  return (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
}

void cursor_skip_value(struct cursor *cursor) {
  const char *at = cursor->at;
  for (long depth = 0; at < cursor->end;
       at = *at == '"' ? behind_string(at, cursor->end) : at + 1) {
    depth += nesting_change(*at);
    if (depth < 0 || (depth == 0 && *at == ','))
      break;
  }
  cursor->at = at;
}

/* As memprof writes them, the rows hold only numbers and come last in their table. */
static const char *behind_rows(struct cursor rows) {
  const char *brace = memchr(rows.at, '}', (size_t)(rows.end - rows.at));
  if (brace && !memchr(rows.at, '"', (size_t)(brace - rows.at)) &&
      !memchr(rows.at, '{', (size_t)(brace - rows.at)))
    return brace;
  cursor_skip_value(&rows);
  return rows.at;
}

static bool begins_rows(struct cursor cursor) {
  return *cursor.at++ == '[' && cursor_take(&cursor, '[');
}

json_t *outline_of(struct document document) {
  const char *copied = document.bytes, *end = document.bytes + document.size;
  struct text outline = {0};
  long depth = 0;
  for (const char *at = copied; at < end;) {
    if (depth == ROWS_DEPTH && begins_rows((struct cursor){at, end})) {
      text_append(&outline, copied, (size_t)(at - copied));
      copied = behind_rows((struct cursor){at, end});
      text_format(&outline, "{\"from\":%td,\"to\":%td}", at - document.bytes,
                  copied - document.bytes);
      at = copied;
      document_passed(document, at);
    } else {
      depth += nesting_change(*at);
      at = *at == '"' ? behind_string(at, end) : at + 1;
    }
  }
  text_append(&outline, copied, (size_t)(end - copied));
  json_t *value = json_loadb(text_string(&outline), text_size(&outline), 0, NULL);
  text_release(&outline);
  return value;
}

bool outline_rows(struct document document, const json_t *value, struct cursor *cursor) {
  static const char none[] = "[]";
  if (json_is_array(value) && !json_array_size(value)) {
    *cursor = (struct cursor){none, none + strlen(none)};
    return true;
  }
  size_t from = (size_t)json_integer_value(json_object_get(value, "from"));
  size_t to = (size_t)json_integer_value(json_object_get(value, "to"));
  if (from >= to || to > document.size)
    return false;
  *cursor = (struct cursor){document.bytes + from, document.bytes + to};
  return true;
}

void document_passed(struct document document, const char *end) {
  size_t size = (uintptr_t)end - (uintptr_t)document.bytes;
  if (document.is_mapped && size <= document.size)
    madvise((void *)document.bytes, size, MADV_DONTNEED);
}
