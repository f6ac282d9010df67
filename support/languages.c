#include "support/languages.h"

#include <string.h>

const struct language languages[MPROF_LANGUAGE_COUNT] = {
    [MPROF_LANGUAGE_C] =
        {
            .name = "C/C++",
            .compiler = "clang",
            .parallel_loop = "#pragma omp parallel for",
            .prefetch = "call __builtin_prefetch on",
            .keep_block = "as by declaring its container outside the loop; or take the blocks from "
                          "the stack or from a pool",
        },
    [MPROF_LANGUAGE_FORTRAN] =
        {
            .name = "Fortran",
            .compiler = "flang",
            .parallel_loop = "!$omp parallel do",
            .prefetch = "prefetch",
            .keep_block = "as by moving its allocate and deallocate out of the loop",
        },
    [MPROF_LANGUAGE_RUST] =
        {
            .name = "Rust",
            .compiler = "rustc",
            .prefetch = "call _mm_prefetch on",
            .keep_block = "as by declaring its collection outside the loop and clearing it",
        },
};

enum mprof_language language_named(const char *name) {
  enum mprof_language language = MPROF_LANGUAGE_COUNT - 1;
  while (language != MPROF_LANGUAGE_C && strcmp(name, languages[language].name) != 0)
    language--;
  return language;
}

/* C comes last, because rustc signs as "clang LLVM (rustc version ...)". */
enum mprof_language language_compiled_by(const char *signature) {
  enum mprof_language language = MPROF_LANGUAGE_COUNT - 1;
  while (language != MPROF_LANGUAGE_C && !strstr(signature, languages[language].compiler))
    language--;
  return language;
}
