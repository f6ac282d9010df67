#include "wrappers/rustc.h"

#include <stdlib.h>
#include <string.h>

struct reading {
  struct rustc_job job;
  bool has_crate_type, is_program, prints, chooses_outputs, emits_code, emits_link;
};

/* A response file has a word on each line. */
static struct words with_response_files(char **words) {
  struct words all = {0};
  for (; *words; words++) {
    FILE *file = **words == '@' ? open_regular_file(*words + 1) : NULL;
    if (!file) {
      words_add(&all, *words);
      continue;
    }
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) >= 0;)
      words_add(&all, format("%.*s", (int)strcspn(line, "\r\n"), line));
    free(line);
    fclose(file);
  }
  return all;
}

/* That of `--name=VALUE`, `-CVALUE` or either with a space, leaving *word at the last word used. */
static const char *value_of(char ***word, const char *option) {
  size_t length = strlen(option);
  if (strncmp(**word, option, length) != 0)
    return NULL;
  const char *rest = **word + length;
  if (!*rest)
    return (*word)[1] ? *++*word : "";
  return option[1] != '-' ? rest : *rest == '=' ? rest + 1 : NULL;
}

/* Whether a comma list has one of these items, with or without an =PATH. */
static bool lists_any(const char *list, const char *const *items) {
  for (const char *at = list; *at; at += strcspn(at, ","), at += *at != 0)
    for (const char *const *item = items; *item; item++)
      if (strcspn(at, ",=") == strlen(*item) && strncmp(at, *item, strlen(*item)) == 0)
        return true;
  return false;
}
#define LISTS(list, ...) lists_any(list, (const char *[]){__VA_ARGS__, NULL})

static void note_codegen_option(struct rustc_job *job, const char *option) {
  char *value = format("%s", option), *name = strsep(&value, "=");
  for (char *underscore; (underscore = strchr(name, '_'));)
    *underscore = '-';
  value = value ? value : "";
  if (strcmp(name, "opt-level") == 0) {
    job->is_optimised = !LISTS(value, "0");
  } else if (strcmp(name, "debug-assertions") == 0) {
    job->lacks_assertions = LISTS(value, "off", "no", "n", "false");
  } else if (strcmp(name, "debuginfo") == 0) {
    job->has_debug_info = !LISTS(value, "0", "none");
    job->has_full_debug_info = LISTS(value, "2", "full");
  } else if (strcmp(name, "strip") == 0) {
    job->strips_symbols = LISTS(value, "symbols");
  } else if (strcmp(name, "target-feature") == 0) {
    job->is_static =
        LISTS(value, "+crt-static") || (job->is_static && !LISTS(value, "-crt-static"));
  } else {
    job->chooses_mangling |= strcmp(name, "symbol-mangling-version") == 0;
  }
  free(name);
}

static void note_option(struct reading *reading, char ***word) {
  struct rustc_job *job = &reading->job;
  const char *value;
  if ((value = value_of(word, "-C")) || (value = value_of(word, "--codegen"))) {
    note_codegen_option(job, value);
  } else if ((value = value_of(word, "--crate-type"))) {
    reading->has_crate_type = true;
    reading->is_program |= LISTS(value, "bin", "cdylib");
    job->is_build_tool |= LISTS(value, "proc-macro");
  } else if ((value = value_of(word, "--crate-name"))) {
    job->is_build_tool |= strncmp(value, "build_script_", strlen("build_script_")) == 0;
  } else if ((value = value_of(word, "--emit"))) {
    reading->chooses_outputs = true;
    reading->emits_link |= LISTS(value, "link");
    reading->emits_code |= LISTS(value, "link", "obj", "asm", "llvm-ir", "llvm-bc");
  } else if ((value = value_of(word, "--target"))) {
    job->target = value;
  } else if ((value = value_of(word, "--print"))) {
    reading->prints |= !LISTS(value, "native-static-libs", "link-args");
  } else {
    reading->is_program |= strcmp(**word, "--test") == 0;
    job->is_optimised |= strcmp(**word, "-O") == 0;
    if (strcmp(**word, "-g") == 0)
      job->has_debug_info = job->has_full_debug_info = true;
  }
}

struct rustc_job read_rustc_job(char **words) {
  struct reading reading = {0};
  struct words all = with_response_files(words);
  for (char **word = all.items; word && *word; word++)
    note_option(&reading, &word);
  free(all.items);
  reading.job.makes_code = !reading.prints && (reading.emits_code || !reading.chooses_outputs);
  reading.job.links = (reading.is_program || !reading.has_crate_type) &&
                      (reading.emits_link || !reading.chooses_outputs);
  return reading.job;
}
