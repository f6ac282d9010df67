#include "settings/slice.h"

#include <string.h>

static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

struct slice slice_between(const char *begin, const char *end) {
  while (begin < end && is_space(*begin))
    begin++;
  while (begin < end && is_space(end[-1]))
    end--;
  return (struct slice){begin, end};
}

struct slice slice_of(const char *string) {
  return slice_between(string, string + strlen(string));
}

bool slice_take(struct slice *slice, const char *prefix) {
  const char *at = slice->begin;
  for (; *prefix; prefix++, at++)
    if (at == slice->end || to_lower(*at) != to_lower(*prefix))
      return false;
  *slice = slice_between(at, slice->end);
  return true;
}

bool slice_is(struct slice slice, const char *word) {
  return slices_are_equal(slice, slice_of(word));
}

bool slices_are_equal(struct slice a, struct slice b) {
  if (slice_size(a) != slice_size(b))
    return false;
  for (size_t i = 0; i < slice_size(a); i++)
    if (to_lower(a.begin[i]) != to_lower(b.begin[i]))
      return false;
  return true;
}

/* The bracket that closes the one at `open`, or `open` itself if none does, as in operator<. */
static const char *closing_bracket(const char *open, const char *end) {
  int closer = *open == '(' ? ')' : *open == '<' ? '>' : ']';
  size_t depth = 0;
  for (const char *at = open; at < end; at++)
    if (*at == *open)
      depth++;
    else if (*at == closer && --depth == 0)
      return at;
  return open;
}

bool slice_split(struct slice *list, char separator, struct slice *item) {
  if (!list->begin)
    return false;
  const char *at = list->begin;
  for (; at < list->end; at++)
    if (*at == ':' && at + 1 < list->end && at[1] == ':')
      at++;
    else if (*at == '(' || *at == '<' || *at == '[')
      at = closing_bracket(at, list->end);
    else if (*at == separator)
      break;
  *item = slice_between(list->begin, at);
  *list = at < list->end ? (struct slice){at + 1, list->end} : (struct slice){0};
  return true;
}

/* Removes the leading digits; false if there are none, or too many. */
static bool take_digits(struct slice *slice, int base, uint64_t *value) {
  const char *first = slice->begin;
  for (*value = 0; slice->begin < slice->end; slice->begin++) {
    int c = to_lower(*slice->begin);
    int digit = is_digit((char)c) ? c - '0' : c - 'a' + 10;
    if (digit >= base || (c < 'a' && !is_digit((char)c)))
      break;
    if (__builtin_mul_overflow(*value, base, value) || __builtin_add_overflow(*value, digit, value))
      return false;
  }
  return slice->begin != first;
}

bool slice_to_decimal(struct slice slice, uint64_t *value) {
  return take_digits(&slice, 10, value) && slice_is_empty(slice);
}

bool slice_to_hexadecimal(struct slice slice, uint64_t *value) {
  slice_take(&slice, "0x");
  return take_digits(&slice, 16, value) && slice_is_empty(slice);
}

/* 0 if it is not a unit. */
static uint64_t unit_size(struct slice unit) {
  static const char *const prefixes[] = {"k", "m", "g", "t"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (slice_take(&unit, prefixes[i])) {
      bool known = slice_is(unit, "") || slice_is(unit, "b") || slice_is(unit, "ib");
      return known ? UINT64_C(1024) << 10 * i : 0;
    }
  return slice_is(unit, "") || slice_is(unit, "b");
}

struct slice slice_take_number(struct slice *slice) {
  struct slice number = {slice->begin, slice->begin};
  while (number.end < slice->end && (is_digit(*number.end) || *number.end == '.'))
    number.end++;
  *slice = slice_between(number.end, slice->end);
  return number;
}

bool slice_to_scaled(struct slice slice, uint64_t unit, uint64_t *value) {
  uint64_t whole;
  if (!take_digits(&slice, 10, &whole))
    return false;
  if (!slice_is_empty(slice) && (unit == 1 || !slice_take(&slice, ".")))
    return false;
  uint64_t part = 0;
  for (; slice.end > slice.begin; slice.end--) {
    if (!is_digit(slice.end[-1]))
      return false;
    part = (part + (uint64_t)(slice.end[-1] - '0') * unit) / 10;
  }
  return !__builtin_mul_overflow(whole, unit, value) &&
         !__builtin_add_overflow(*value, part, value);
}

bool slice_to_size(struct slice slice, uint64_t *value) {
  struct slice number = slice_take_number(&slice);
  uint64_t unit = unit_size(slice);
  return unit && slice_to_scaled(number, unit, value);
}

const char *slice_copy(struct slice slice, struct arena *arena) {
  if (slice_is_empty(slice))
    return "";
  char *copy = arena_allocate(arena, slice_size(slice) + 1);
  return copy ? memcpy(copy, slice.begin, slice_size(slice)) : NULL;
}

void slice_quote(struct slice slice, struct text *text) {
  text_add(text, "\"");
  for (const char *at = slice.begin; at < slice.end; at++)
    if ((unsigned char)*at < ' ' || *at == '\x7f')
      text_format(text, "\\x%02x", (unsigned)*at);
    else
      text_append(text, at, 1);
  text_add(text, "\"");
}
