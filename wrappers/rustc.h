/* What a command line asks of rustc. */
#ifndef WRAPPERS_RUSTC_H
#define WRAPPERS_RUSTC_H

#include "wrappers/wrapper.h"

struct rustc_job {
  const char *target; /* or NULL */
  bool makes_code;    /* and does not only check, or print something */
  bool links;         /* a program or a shared library for C */
  bool is_build_tool; /* a build script or a procedural macro */
  bool is_optimised, lacks_assertions, has_debug_info, has_full_debug_info;
  bool is_static, strips_symbols, chooses_mangling;
};

/* `words` ends with NULL. */
struct rustc_job read_rustc_job(char **words);

#endif
