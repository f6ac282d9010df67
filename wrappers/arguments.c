/* Takes the wrapper's own options out of a command line, and notes what kind of link it asks for.
 * A response file is read too, but reaches clang as it is unless it holds one of our options: its
 * words may not fit on a command line. */
#include "wrappers/wrapper.h"

#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A response file that names itself ends here, and clang reports it. */
enum { DEEPEST_RESPONSE_FILE = 8 };

/* Splits text in place as GCC and clang do: at white space, but for quotes and backslashes. */
static struct words split(char *text) {
  struct words words = {0};
  for (char *from = text; *(from += strspn(from, " \t\r\n"));) {
    char *to = from;
    words_add(&words, to);
    for (char quote = 0; *from && (quote || !isspace((unsigned char)*from)); from++) {
      if (*from == '\\' && from[1])
        *to++ = *++from;
      else if (*from == quote)
        quote = 0;
      else if (!quote && (*from == '"' || *from == '\''))
        quote = *from;
      else
        *to++ = *from;
    }
    from += *from != 0;
    *to = 0;
  }
  return words;
}

FILE *open_regular_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
}

static char *read_file(const char *path) {
  FILE *file = open_regular_file(path);
  if (!file)
    return NULL;
  char *text = NULL;
  size_t capacity = 0;
  if (getdelim(&text, &capacity, 0, file) < 0) {
    free(text);
    text = NULL;
  }
  fclose(file);
  return text;
}

/* The value of `name=VALUE` or `name VALUE`, leaving *word at the last word used; or NULL. */
static const char *option_value(char ***word, const char *name) {
  size_t length = strlen(name);
  const char *text = **word;
  if (strncmp(text, name, length) != 0 || (text[length] && text[length] != '='))
    return NULL;
  const char *value = text[length] ? text + length + 1 : *++*word;
  if (!value || !*value)
    errx(EXIT_FAILURE, "%s needs a value", name);
  return value;
}

static bool take_own_option(struct arguments *arguments, char ***word) {
  const char *view = option_value(word, "--view");
  if (view) {
    if (strcasecmp(view, "source") != 0 && strcasecmp(view, "optimized") != 0)
      errx(EXIT_FAILURE, "--view is '%s', but must be source or optimized", view);
    arguments->view = view;
    return true;
  }
  const char *list = option_value(word, "--ignore-list");
  if (list)
    arguments->ignore_lists =
        arguments->ignore_lists ? format("%s:%s", arguments->ignore_lists, list) : list;
  return list;
}

static bool is_one_of(const char *word, const char *const *choices) {
  while (*choices && strcmp(word, *choices) != 0)
    choices++;
  return *choices;
}

static void note(struct arguments *arguments, const char *word) {
  static const char *const static_links[] = {"-static", "--static", "-static-pie", NULL};
  static const char *const no_programs[] = {"-shared",        "--shared", "-r", "-nostdlib",
                                            "-nodefaultlibs", "-nolibc",  NULL};
  static const char *const no_links[] = {"-c", "-S", "-E", "-fsyntax-only", NULL};
  arguments->only_compiles |= is_one_of(word, no_links);
  arguments->has_input |= word[0] != '-' || !word[1];
  arguments->is_static |= is_one_of(word, static_links);
  arguments->makes_no_program |= is_one_of(word, no_programs);
  arguments->only_preprocesses |= strcmp(word, "-E") == 0;
  arguments->wants_help |= strcmp(word, "--help") == 0;
}

/* True if any of the words was the wrapper's own. */
static bool take(struct arguments *arguments, char **words, int depth) {
  bool found = false;
  for (char **word = words; word && *word; word++) {
    if (take_own_option(arguments, &word)) {
      found = true;
      continue;
    }
    char *text = **word == '@' && depth < DEEPEST_RESPONSE_FILE ? read_file(*word + 1) : NULL;
    size_t count = arguments->for_compiler.count;
    if (!text) {
      note(arguments, *word);
    } else {
      struct words inner = split(text);
      bool is_spliced = take(arguments, inner.items, depth + 1);
      free(inner.items);
      found |= is_spliced;
      if (is_spliced)
        continue;
      free(text);
    }
    arguments->for_compiler.count = count;
    words_add(&arguments->for_compiler, *word);
  }
  return found;
}

struct arguments read_arguments(char **argv) {
  struct arguments arguments = {0};
  take(&arguments, argv + 1, 0);
  return arguments;
}
