#include "support/languages.h"

#include <string.h>

const struct language languages[MPROF_LANGUAGE_COUNT] = {
    [MPROF_LANGUAGE_C] =
        {
            .name = "C/C++",
            .compiler = "clang",
            .row = "row",
            .library_paths = {"/usr/include/", "/usr/local/include/", "/include/c++/",
                              "/lib/clang/"},
            .align = {"alignas(", ")"},
            .aligned_block = " and aligned_alloc in place of any malloc",
            .packing = "; any initialiser that goes by position must follow",
            .parallel_loop = "#pragma omp parallel for",
            .prefetch = "call __builtin_prefetch on",
            .keep_block = "as by declaring its container outside the loop; or take the blocks from "
                          "the stack or from a pool",
        },
    [MPROF_LANGUAGE_FORTRAN] =
        {
            .name = "Fortran",
            .compiler = "flang",
            .is_from_flang = true,
            .ignores_case = true,
            .row = "column",
            .layout = ", so that the first subscript varies fastest",
            .operators = {[MPROF_OPERATOR_AND] = "iand",
                          [MPROF_OPERATOR_OR] = "ior",
                          [MPROF_OPERATOR_XOR] = "ieor",
                          [MPROF_OPERATOR_LOGICAL_AND] = ".and.",
                          [MPROF_OPERATOR_LOGICAL_OR] = ".or."},
            .logical_operators = {[MPROF_OPERATOR_AND] = ".and.",
                                  [MPROF_OPERATOR_OR] = ".or.",
                                  [MPROF_OPERATOR_XOR] = ".neqv."},
            .align = {"a spacing of ", " B"},
            .packing = "; any constructor that goes by position must follow",
            .parallel_loop = "!$omp parallel do",
            .prefetch = "prefetch",
            .keep_block = "as by moving its allocate and deallocate out of the loop",
        },
    [MPROF_LANGUAGE_RUST] =
        {
            .name = "Rust",
            .compiler = "rustc",
            .row = "row",
            .library_paths = {"^/rustc/", "^/rust/deps/", "/rustlib/src/", "/usr/src/rustc-",
                              "cargo/registry/", "cargo/git/checkouts/"},
            .library_scopes = {"core", "alloc", "std", "hashbrown"},
            .try_variables = {"val", "residual"},
            .has_plain_library_names = true,
            .iterates_in_library = true,
            .iterator = "iter",
            .moves_owners = true,
            .dereferences_itself = true,
            .align = {"#[repr(align(", "))]"},
            .packing = "; or remove #[repr(C)], and rustc will order them",
            .sharing = "rayon's parallel iterators or thread::scope can share it out",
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

bool is_library_source(const char *path) {
  for (int language = 0; language < MPROF_LANGUAGE_COUNT; language++)
    for (const char *const *part = languages[language].library_paths; *part; part++) {
      const char *found = strstr(path, **part == '^' ? *part + 1 : *part);
      if (found && (**part != '^' || found == path))
        return true;
    }
  return false;
}

/* C comes last, because rustc signs as "clang LLVM (rustc version ...)". */
enum mprof_language language_compiled_by(const char *signature) {
  enum mprof_language language = MPROF_LANGUAGE_COUNT - 1;
  while (language != MPROF_LANGUAGE_C && !strstr(signature, languages[language].compiler))
    language--;
  return language;
}
