#include "report/layout.h"

#include "support/qualified.h"

#include <ctype.h>
#include <string.h>

size_t utf8_length(const char *string) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)string;
  if (bytes[0] < 0x80)
    return bytes[0] != 0;
  if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
    return 0;
  size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
  uint32_t code = bytes[0] & 0x7fU >> length;
  for (size_t at = 1; at < length; at++) {
    if ((bytes[at] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (bytes[at] & 0x3f);
  }
  bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= smallest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

static const char *next_character(const char *string) {
  return string + max_u64(utf8_length(string), 1);
}

/* The character that stands `columns` further on, or the terminator. */
static const char *skip_columns(const char *string, size_t columns) {
  for (; *string && columns; columns--)
    string = next_character(string);
  return string;
}

size_t columns_of(const char *string) {
  size_t columns = 0;
  for (; *string; columns++)
    string = next_character(string);
  return columns;
}

void layout_spaces(struct text *out, size_t count) { text_format(out, "%*s", (int)count, ""); }

static bool is_printable(const char *character) {
  const unsigned char *bytes = (const unsigned char *)character;
  if (bytes[0] < 0x80)
    return bytes[0] >= ' ' && bytes[0] != 0x7f;
  bool is_c1_control = bytes[0] == 0xc2 && bytes[1] < 0xa0;
  return !is_c1_control && utf8_length(character);
}

static void add_printable(struct text *out, const char *start, const char *end) {
  for (const char *at = start, *next; at < end; at = next) {
    next = next_character(at);
    if (!is_printable(at)) {
      text_append(out, start, (size_t)(at - start));
      text_add(out, "?");
      start = next;
    }
  }
  text_append(out, start, (size_t)(end - start));
}

void layout_printable(struct text *out, const char *string) {
  add_printable(out, string, string + strlen(string));
}

size_t layout_fit(struct text *out, const char *string, size_t columns) {
  if (!*skip_columns(string, columns)) {
    layout_printable(out, string);
    return columns_of(string);
  }
  size_t dots = min_u64(columns, 3);
  add_printable(out, string, skip_columns(string, columns - dots));
  text_append(out, "...", dots);
  return columns;
}

/* Copies as much as fits of what stands outside brackets, and the outermost brackets. */
static void empty_brackets(char *out, size_t room, const char *name) {
  static const char keyword[] = "operator";
  const char *last = out + room - 1;
  size_t depth = 0;
  struct qualifier trait = qualifier_of(name, name + strlen(name));
  for (const char *at = name + (trait.begin != NULL), *symbol_end = name; *at && out < last; at++) {
    if (at == trait.begin && !*(at = trait.end))
      break;
    if (strncmp(at, keyword, strlen(keyword)) == 0)
      symbol_end = at + strlen(keyword) + strspn(at + strlen(keyword), "<>-=");
    bool in_symbol = at < symbol_end;
    if (!in_symbol && depth && (*at == '>' || *at == ')'))
      depth--;
    if (!depth)
      *out++ = *at;
    if (!in_symbol && (*at == '<' || *at == '('))
      depth++;
  }
  *out = '\0';
}

/* Only a template's name has its return type, which ends at the last space before the name. */
static const char *skip_return_type(const char *name) {
  const char *end = strstr(name, "<>(");
  const char *symbol = strstr(name, "operator");
  if (end && symbol && symbol < end)
    end = symbol;
  const char *space = end ? memrchr(name, ' ', (size_t)(end - name)) : NULL;
  return space ? space + 1 : name;
}

size_t layout_name(struct text *out, const char *name, size_t columns) {
  static const char emptied_namespace[] = "()::", region[] = "::{OpenMP";
  char shorter[4 * SCREEN_COLUMNS] = "";
  if (*skip_columns(name, columns)) {
    empty_brackets(shorter, sizeof shorter, name);
    name = skip_return_type(shorter);
    /* Of what remains, the outer scopes tell least, and an anonymous one nothing. An OpenMP region
     * needs its function, and a component of Fortran can do without what holds it. */
    for (const char *at = name; *at; at++) {
      bool is_too_long = *skip_columns(name, columns);
      if (at[0] == ':' && at[1] == ':' && strncmp(at, region, strlen(region)) != 0 &&
          (is_too_long || strncmp(name, emptied_namespace, strlen(emptied_namespace)) == 0))
        name = at + 2;
      else if (at[0] == '%' && islower((unsigned char)at[1]) && is_too_long)
        name = at + 1;
    }
  }
  return layout_fit(out, name, columns);
}

/* The last space up to `end` that follows one of `marks`, or any if that is NULL. */
static const char *last_break(const char *start, const char *end, const char *marks) {
  for (; end > start; end--)
    if (*end == ' ' && (!marks || strchr(marks, end[-1])))
      return end;
  return NULL;
}

static void wrap(struct text *out, const char *label, const char *body, const char *marks) {
  size_t indent = columns_of(label);
  text_add(out, label);
  for (;;) {
    const char *end = skip_columns(body, SCREEN_COLUMNS - indent);
    const char *space = *end ? last_break(body, end, marks) : end;
    if (!space)
      space = last_break(body, end, NULL);
    if (space)
      end = space;
    add_printable(out, body, end);
    text_add(out, "\n");
    body = end + strspn(end, " ");
    if (!*body)
      return;
    layout_spaces(out, indent);
  }
}

void layout_paragraph(struct text *out, const char *label, const char *body) {
  wrap(out, label, body, NULL);
}

void layout_phrases(struct text *out, const char *label, const char *body) {
  wrap(out, label, body, ",;");
}
