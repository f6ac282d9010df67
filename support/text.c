#include "support/text.h"

#include <stdio.h>
#include <string.h>

/* Appends `size` bytes for the caller to fill, with a terminator behind them. */
static char *extend(struct text *text, size_t size) {
  char *room = vector_extend(&text->bytes, 1, size + 1);
  if (!room) {
    text->truncated = true;
    return NULL;
  }
  text->bytes.count--;
  room[size] = '\0';
  return room;
}

void text_append(struct text *text, const char *bytes, size_t size) {
  char *room = extend(text, size);
  if (room)
    memcpy(room, bytes, size);
}

void text_add(struct text *text, const char *string) { text_append(text, string, strlen(string)); }

void text_vformat(struct text *text, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it does not follow va_copy here */
  int size = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  char *room = size > 0 ? extend(text, (size_t)size) : NULL;
  if (room)
    (void)vsnprintf(room, (size_t)size + 1, format, arguments);
}

void text_format(struct text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_vformat(text, format, arguments);
  va_end(arguments);
}

const char *text_string(const struct text *text) {
  return text->bytes.count ? text->bytes.items : "";
}

void text_clear(struct text *text) { text->bytes.count = 0; }

void text_release(struct text *text) {
  vector_release(&text->bytes);
  text->truncated = false;
}

void text_add_shell_word(struct text *text, const char *word) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
  if (*word && !word[strspn(word, plain)]) {
    text_add(text, word);
    return;
  }
  text_add(text, "'");
  for (; *word; word++)
    if (*word == '\'')
      text_add(text, "'\\''");
    else
      text_append(text, word, 1);
  text_add(text, "'");
}
