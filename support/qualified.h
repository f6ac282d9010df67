/* Rust names the method of a trait `<Type as Trait>::method`, where people say `Type::method`. */
#ifndef SUPPORT_QUALIFIED_H
#define SUPPORT_QUALIFIED_H

#include <stddef.h>
#include <string.h>

/* The part ` as Trait>` of a name, which with the first bracket can be left out. */
struct qualifier {
  const char *begin, *end; /* NULL if the name has none */
};

static inline struct qualifier qualifier_of(const char *name, const char *end) {
  const char *begin = NULL;
  size_t depth = 0;
  for (const char *at = name; at < end && *name == '<'; at++) {
    depth += *at == '<';
    if (depth == 1 && end - at > 4 && memcmp(at, " as ", 4) == 0)
      begin = at;
    if (*at == '>' && at[-1] != '-' && !--depth)
      return (struct qualifier){begin, begin ? at + 1 : NULL};
  }
  return (struct qualifier){NULL, NULL};
}

#endif
