/* Each line of the input is a variable without its MEMPROF_. What is accepted must be fit to
 * simulate, and what is refused must get one line. */
#include "settings/settings.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check_level(const struct geometry *level) {
  struct text text = {0};
  struct geometry again;
  geometry_print(level, &text);
  const char *problem = geometry_parse(slice_of(text_string(&text)), &again);
  assert(!problem && again.size == level->size && level->origin);
  assert(!level->size || geometry_sets(level) * again.ways * again.line == level->size);
  text_release(&text);
}

static void check(const struct settings *settings) {
  for (int level = 0; level < LEVEL_COUNT; level++)
    check_level(&settings->caches[level]);
  assert(is_power_of_two(settings->chunk) && is_power_of_two(settings->tlb.page));
  assert(settings->tlb.levels[0].entries % settings->tlb.levels[0].ways == 0);
  assert(settings->memory_limit > 0);
  for (int language = 0; language < MPROF_LANGUAGE_COUNT; language++)
    name_matches(settings->toggle, settings->skip, &languages[language]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *environment[32] = {0};
  size_t count = 0;
  struct slice lines = {(const char *)data, (const char *)data + size};
  for (struct slice line; count + 1 < COUNT_OF(environment) && slice_split(&lines, '\n', &line);)
    if (asprintf(&environment[count++], "MEMPROF_%.*s", (int)slice_size(line), line.begin) < 0)
      abort();

  struct settings settings;
  struct text messages = {0};
  if (settings_read(&settings, environment, &messages))
    check(&settings);
  else
    assert(strcmp(strchrnul(text_string(&messages), '\n'), "\n") == 0);

  settings_release(&settings);
  text_release(&messages);
  while (count)
    free(environment[--count]);
  return 0;
}
