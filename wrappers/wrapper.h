/* What the parts of the compiler wrappers share. A wrapper soon becomes the compiler, so nothing is
 * freed. */
#ifndef WRAPPERS_WRAPPER_H
#define WRAPPERS_WRAPPER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Zero-initialise it. Once it has a word, `items` ends with NULL. */
struct words {
  char **items;
  size_t count;
};

/* These two end the process if memory runs out. */
void words_add(struct words *words, const char *word);
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

/* A command line, divided between the wrapper and the compiler. */
struct arguments {
  struct words for_compiler;
  const char *view;         /* or NULL */
  const char *ignore_lists; /* separated by colons, or NULL */
  bool has_input, is_static, only_preprocesses, only_compiles, wants_help;
  bool makes_no_program; /* a library, a partial link, or something without libc */
};

struct arguments read_arguments(char **argv);

/* NULL unless it is a regular file: reading a pipe would leave nothing for the compiler. */
FILE *open_regular_file(const char *path);

/* Adds what keeps ccache from returning an object that was instrumented in another way. The
 * plugin's variables must have been set. */
void inform_ccache(struct words *command, const struct arguments *arguments, const char *prefix,
                   const char *plugin);

/* The folder that holds bin, lib and include, wherever it has been moved. */
const char *installation(void);

/* A kind of compiler that is built on LLVM. The lists end with NULL. */
struct family {
  const char *programs[3];       /* its names, which may take a suffix such as -19 */
  const char *variable;          /* names the one to run */
  const char *version_option;    /* has it print its version of LLVM, */
  const char *version_labels[3]; /* after one of these */
  int oldest_llvm;
};

struct compiler {
  const char *program, *plugin;
  const char *version; /* what it prints when asked */
  int llvm;
};

/* One that there is a plugin for. Otherwise it ends the process, and says what to install. */
struct compiler find_compiler(const struct family *family);

/* Sets the plugin's variables. */
void pass_settings(const struct arguments *arguments);

/* Instrumented code refers to the runtime only weakly, which pulls nothing from an archive. For
 * --wrap, see static_interposers.c. */
#define STATIC_RUNTIME_FLAG "-Wl,--undefined=mprof_attach,--wrap=sigaction,--wrap=signal"

/* Adds the runtime if a static program is to be linked. */
void link_static_runtime(struct words *command, const struct arguments *arguments);

/* Adds the user's arguments, and becomes the compiler. */
_Noreturn void run_compiler(const struct family *family, struct words *command,
                            const struct arguments *arguments);

#endif
