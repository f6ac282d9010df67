/* What differs between the languages that can be profiled: a row for each. The pass, the runtime
 * and the reports ask a function's row, and never which language it is. */
#ifndef SUPPORT_LANGUAGES_H
#define SUPPORT_LANGUAGES_H

#include "memprof/contract.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct language {
  const char *name;     /* as profiles have it */
  const char *compiler; /* part of how its compiler signs a unit */

  /* Its libraries, whose lines the program's author cannot change. The lists end with NULL. */
  const char *library_paths[7];  /* parts of the paths of their sources; ^ marks the start */
  const char *library_scopes[5]; /* their outermost namespaces, for types that have no file */
  const char *try_variables[2];  /* what its `?` declares, both on one line */
  bool has_plain_library_names;  /* their variables have no reserved names, such as __first */

  /* Its code. */
  bool iterates_in_library; /* see pass/prepare/Iterators.h */
  const char *iterator;     /* the variable in which a `for` keeps that; NULL if there is none */
  bool moves_owners;        /* see pass/describe/OwnerFlow.h */
  bool dereferences_itself; /* a member is `pointer.member` */
  bool is_from_flang;       /* see pass/flang */
  bool ignores_case;        /* in names, which the profile has in lower case */

  /* OpenMP. */
  const char *parallel_loop; /* the directive that shares a loop out; NULL if there is none */
  const char *operators[MPROF_OPERATOR_COUNT];         /* of reductions, where they are not C's */
  const char *logical_operators[MPROF_OPERATOR_COUNT]; /* if truth values have their own */

  /* Advice. Each completes the sentence beside it. */
  const char *prefetch;      /* ... the address that this access will have N iterations later */
  const char *row;           /* pad each ... of the array */
  const char *layout;        /* swap the loops, to get the order j, i ...; may be NULL */
  const char *keep_block;    /* keep a block and reuse it, ... */
  const char *align[2];      /* give each a line of its own, with ... N ... */
  const char *aligned_block; /* with alignas(N) ..., for data on the heap; may be NULL */
  const char *packing;       /* declare the fields in this order, which takes N B ... */
  const char *sharing;       /* without OpenMP: the loop could run in parallel, and ... */
};

extern const struct language languages[MPROF_LANGUAGE_COUNT];

/* These give C and C++ if no other language fits. */
enum mprof_language language_named(const char *name);
enum mprof_language language_compiled_by(const char *signature);

/* Whether it is a source of any language's libraries. */
bool is_library_source(const char *path);

#ifdef __cplusplus
}
#endif

#endif
