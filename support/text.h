/* Text built up in memory, without malloc or the locale. Zero-initialise it. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/memory.h"

#include <stdarg.h>

struct text {
  struct vector bytes;
  bool truncated; /* memory ran out */
};

void text_append(struct text *text, const char *bytes, size_t size);
void text_add(struct text *text, const char *string);
/* As one would type it to a shell. */
void text_add_shell_word(struct text *text, const char *word);
/* No floating-point conversions: they depend on the locale, and may allocate. */
void text_format(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vformat(struct text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
/* Valid until the text next changes. */
const char *text_string(const struct text *text);
static inline size_t text_size(const struct text *text) { return text->bytes.count; }
void text_clear(struct text *text);
void text_release(struct text *text);

#endif
