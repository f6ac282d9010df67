/* memprof cpu: the caches that a run would simulate. */
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/print.h"
#include "settings/settings.h"

#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

static const struct flag *cpu_flags(void) {
  static const struct flag flags[] = {{"format", 'f', "FORMAT", "text, json or csv."}, {0}};
  return flags;
}

static void list_presets(topic_printer *print) {
  print("host", "This machine: from CPUID, else from sysfs, else stated defaults.");
  for (const struct preset *preset = presets; preset->name; preset++)
    print(preset->name, preset->origin);
}

static json_t *level_row(enum level level, const struct geometry *cache) {
  struct text setting = {0};
  geometry_print(cache, &setting);
  json_t *row = json_pack("{ss}", "level", level_name(level));
  set_count(row, "size", cache->size);
  set_count(row, "ways", cache->ways);
  set_count(row, "line", cache->line);
  set_count(row, "sets", geometry_sets(cache));
  set_value(row, "policy", json_string(policy_name(cache->policy)));
  set_value(row, "write_allocate", json_boolean(cache->write_allocate));
  set_value(row, "origin", string_value(cache->origin));
  set_value(row, "setting",
            json_sprintf("MEMPROF_%s=%s", level_name(level), text_string(&setting)));
  text_release(&setting);
  return row;
}

static void print_levels(const json_t *rows) {
  print_table(rows, (const struct shown[]){{"level", AS_VALUE, NULL},
                                           {"size", AS_BYTES, NULL},
                                           {"ways", AS_VALUE, NULL},
                                           {"line", AS_BYTES, NULL},
                                           {"sets", AS_VALUE, NULL},
                                           {"setting", AS_VALUE, NULL},
                                           {"origin", AS_VALUE, "from"},
                                           {0}});
  printf("\nPresets: host");
  for (const struct preset *preset = presets; preset->name; preset++)
    printf(", %s", preset->name);
  putchar('\n');
}

static int cpu(int argc, char **argv) {
  enum format format = FORMAT_TEXT;
  while (next_flag(&cpu_command, argc, argv) != NO_MORE_FLAGS)
    format = parse_format(optarg);
  expect_operands(&cpu_command, argc, argv, 0, 1);
  char *chosen[] = {argv[optind] ? format_string("MEMPROF_CPU=%s", argv[optind]) : NULL, NULL};
  struct settings settings;
  struct text messages = {0};
  bool usable = settings_read(&settings, *chosen ? chosen : environ, &messages);
  fputs(text_string(&messages), stderr);
  text_release(&messages);
  free(*chosen);
  if (!usable)
    return STATUS_TROUBLE;
  json_t *rows = json_array();
  for (int level = 0; level < LEVEL_COUNT; level++)
    if (settings.caches[level].size)
      json_array_append_new(rows, level_row(level, &settings.caches[level]));
  if (format == FORMAT_TEXT)
    print_levels(rows);
  else
    print_data(rows, format);
  json_decref(rows);
  settings_release(&settings);
  return EXIT_SUCCESS;
}

const struct command cpu_command = {
    .name = "cpu",
    .operands = "[PRESET]",
    .brief = "Show the caches that would be simulated",
    .description = "Shows each cache level that a run would simulate with the present environment, "
                   "and where its shape comes from. With a PRESET, shows that processor's.",
    .flags = cpu_flags,
    .topic_heading = "Presets",
    .topics = list_presets,
    .example = "memprof cpu xscale",
    .run = cpu,
};
