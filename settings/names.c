/* A demangled name is `RETURN_TYPE HEAD(PARAMETERS) QUALIFIERS`. A pattern is tried on several
 * spellings of the head, and sees the rest only if it has a parenthesis of its own: `*Matrix*`
 * should not select every function that takes or returns one. */
#include "settings/names.h"

#include "support/qualified.h"

#include <string.h>

/* Spaces do not count, so that f(int,int) matches f(int, int). */
static bool glob(struct slice pattern, struct slice name) {
  const char *after_star = NULL;
  const char *star_end = NULL;
  while (name.begin < name.end) {
    int wanted = slice_is_empty(pattern) ? '\0' : *pattern.begin;
    if (wanted == ' ') {
      pattern.begin++;
    } else if (*name.begin == ' ') {
      name.begin++;
    } else if (wanted == '*') {
      after_star = ++pattern.begin;
      star_end = name.begin;
    } else if (wanted && (wanted == '?' || wanted == *name.begin)) {
      pattern.begin++;
      name.begin++;
    } else if (after_star) {
      pattern.begin = after_star;
      name.begin = ++star_end;
    } else {
      return false;
    }
  }
  while (pattern.begin < pattern.end && (*pattern.begin == '*' || *pattern.begin == ' '))
    pattern.begin++;
  return slice_is_empty(pattern);
}

/* The bracket that opens the one at `close`, or NULL. */
static const char *opening_bracket(const char *begin, const char *close, char opener) {
  size_t depth = 0;
  for (const char *at = close + 1; at-- > begin;)
    if (*at == *close)
      depth++;
    else if (*at == opener && --depth == 0)
      return at;
  return NULL;
}

/* With their parentheses; empty, at the end of the name, if there are none. */
static struct slice parameters_of(struct slice name) {
  const char *close = memrchr(name.begin, ')', slice_size(name));
  const char *open = close ? opening_bracket(name.begin, close, '(') : NULL;
  if (!open || memchr(close, ':', (size_t)(name.end - close)))
    return (struct slice){name.end, name.end};
  return (struct slice){open, close + 1};
}

/* Which parts a spelling keeps: template arguments of the function, those of its scope, and
 * "(anonymous namespace)". */
enum spelling { OWN_ARGUMENTS = 1, SCOPE_ARGUMENTS = 2, ANONYMOUS = 4, SPELLING_COUNT = 8 };

/* Appends to a slice that lies at the start of a buffer. */
static void spell(struct slice *spelt, char *buffer, struct slice part) {
  size_t size = min_u64(slice_size(part), LONGEST_PLAIN_NAME - slice_size(*spelt));
  memcpy(buffer + slice_size(*spelt), part.begin, size);
  spelt->end += size;
}

static bool starts_operator(struct slice rest, struct slice spelt) {
  size_t size = strlen("operator");
  return (slice_is_empty(spelt) || spelt.end[-1] == ':') && slice_size(rest) > size &&
         memcmp(rest.begin, "operator", size) == 0 &&
         strchr(" ()[]<>=!+-*/%^&|~,\"", rest.begin[size]);
}

/* The brackets of operator<=> and operator<< are not those of arguments. */
static struct slice own_arguments_of(struct slice head) {
  bool closed = !slice_is_empty(head) && head.end[-1] == '>';
  const char *open = closed ? opening_bracket(head.begin, head.end - 1, '<') : NULL;
  size_t size = strlen("operator");
  if (!open || ((size_t)(open - head.begin) >= size && memcmp(open - size, "operator", size) == 0))
    return (struct slice){head.end, head.end};
  return (struct slice){open, head.end};
}

static size_t depth_after(char c, size_t depth) {
  if (c == '<' || c == '(' || c == '[' || c == '{')
    return depth + 1;
  return depth - (depth > 0 && (c == '>' || c == ')' || c == ']' || c == '}'));
}

static struct slice spell_head(struct slice head, unsigned spelling, char *buffer) {
  struct slice spelt = {buffer, buffer};
  size_t depth = 0;
  bool hidden = false;
  struct slice own_arguments = own_arguments_of(head);
  head.end = own_arguments.begin;
  struct qualifier trait = qualifier_of(head.begin, head.end);
  if (trait.begin && !(spelling & SCOPE_ARGUMENTS))
    head.begin++;
  else
    trait.begin = NULL;
  while (head.begin < head.end) {
    if (head.begin == trait.begin) {
      head.begin = trait.end;
      continue;
    }
    char c = *head.begin;
    if (depth == 0) {
      if (starts_operator(head, spelt)) {
        spell(&spelt, buffer, head);
        break;
      }
      if (!(spelling & ANONYMOUS) && slice_take(&head, "(anonymous namespace)::"))
        continue;
      hidden = c == '[' || (c == '<' && !(spelling & SCOPE_ARGUMENTS)); /* [abi:cxx11] */
    }
    if (c == ' ' && depth == 0)
      spelt.end = buffer; /* that was the return type */
    else if (!hidden)
      spell(&spelt, buffer, (struct slice){head.begin, head.begin + 1});
    depth = depth_after(c, depth);
    head.begin++;
  }
  if (spelling & OWN_ARGUMENTS)
    spell(&spelt, buffer, own_arguments);
  return spelt;
}

struct slice plain_name(struct slice name, char buffer[static LONGEST_PLAIN_NAME]) {
  return spell_head((struct slice){name.begin, parameters_of(name).begin}, 0, buffer);
}

bool path_matches(struct slice pattern, const char *path) {
  return !slice_is_empty(pattern) && glob(pattern, slice_of(path));
}

bool pattern_matches(struct slice pattern, struct slice name) {
  if (slice_is_empty(pattern) || slice_is_empty(name))
    return false;
  struct slice parameters = parameters_of(name);
  bool whole = memchr(pattern.begin, '(', slice_size(pattern)) != NULL;
  if (whole && glob(pattern, name))
    return true;
  for (unsigned spelling = 0; spelling < SPELLING_COUNT; spelling++) {
    char buffer[LONGEST_PLAIN_NAME];
    struct slice spelt = spell_head((struct slice){name.begin, parameters.begin}, spelling, buffer);
    if (glob(pattern, spelt))
      return true;
    if (!whole)
      continue;
    spell(&spelt, buffer, parameters);
    if (glob(pattern, spelt))
      return true;
    spell(&spelt, buffer, (struct slice){parameters.end, name.end});
    if (glob(pattern, spelt))
      return true;
  }
  return false;
}

bool procedure_matches(struct slice pattern, const char *name, const struct language *language) {
  bool matches = pattern_matches(pattern, slice_of(name));
  if (matches || !language->ignores_case || slice_size(pattern) > LONGEST_PLAIN_NAME)
    return matches;
  char lower[LONGEST_PLAIN_NAME];
  for (size_t at = 0; at < slice_size(pattern); at++)
    lower[at] = (char)to_lower(pattern.begin[at]);
  while (!glob((struct slice){lower, lower + slice_size(pattern)}, slice_of(name))) {
    if (!(name = strstr(name, "::")))
      return false;
    name += 2;
  }
  return true;
}

bool name_matches(const char *patterns, const char *name, const struct language *language) {
  struct slice list = slice_of(patterns);
  for (struct slice pattern; slice_split(&list, ',', &pattern);)
    if (procedure_matches(pattern, name, language))
      return true;
  return false;
}

unsigned edit_distance(struct slice from, struct slice to) {
  enum { LONGEST = 96 };
  size_t height = min_u64(slice_size(from), LONGEST);
  size_t width = min_u64(slice_size(to), LONGEST);
  uint8_t rows[3][LONGEST + 1] = {{0}};
  for (size_t i = 0; i <= height; i++) {
    uint8_t *row = rows[i % 3];
    const uint8_t *above = rows[(i + 2) % 3];
    const uint8_t *two_above = rows[(i + 1) % 3];
    for (size_t j = 0; j <= width; j++) {
      uint64_t best = i + j;
      if (i > 0 && j > 0) {
        int a = to_lower(from.begin[i - 1]);
        int b = to_lower(to.begin[j - 1]);
        best = min_u64(min_u64(above[j], row[j - 1]) + 1, above[j - 1] + (a != b));
        if (i > 1 && j > 1 && a == to_lower(to.begin[j - 2]) && b == to_lower(from.begin[i - 2]))
          best = min_u64(best, two_above[j - 2] + 1);
      }
      row[j] = (uint8_t)best;
    }
  }
  return rows[height % 3][width];
}
