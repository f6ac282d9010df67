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

  /* OpenMP. */
  const char *parallel_loop; /* the directive that shares a loop out; NULL if there is none */

  /* Advice. Each completes the sentence beside it. */
  const char *prefetch;   /* ... the address that this access will have N iterations later */
  const char *keep_block; /* keep a block and reuse it, ... */
};

extern const struct language languages[MPROF_LANGUAGE_COUNT];

/* These give C and C++ if no other language fits. */
enum mprof_language language_named(const char *name);
enum mprof_language language_compiled_by(const char *signature);

#ifdef __cplusplus
}
#endif

#endif
