#include "settings/settings.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static struct settings settings;
static struct text messages;

static bool read_environment(char *const *environment) {
  settings_release(&settings);
  text_clear(&messages);
  return settings_read(&settings, environment, &messages);
}
#define READ(...) read_environment((char *const[]){__VA_ARGS__, NULL})
#define BIT(identifier) (1U << ANALYSIS_##identifier)

static void assert_level(enum level level, const char *shape, const char *origin) {
  struct text text = {0};
  geometry_print(&settings.caches[level], &text);
  assert_string_equal(text_string(&text), shape);
  assert_string_equal(settings.caches[level].origin, origin);
  text_release(&text);
}

static void an_empty_variable_is_an_unset_one(void **state) {
  (void)state;
  assert_true(READ("MEMPROF_ANALYSES=", "MEMPROF_CHUNK= \r", "MEMPROF_OUT=", "MEMPROF_TYPO="));
  assert_null(strstr(text_string(&messages), "TYPO"));
  assert_int_equal(settings.analyses, BIT(CALLS) | BIT(CACHE) | BIT(FOOTPRINT) | BIT(EXPLAIN));
  assert_string_equal(settings.out, "memprof.out.%p");
  assert_string_equal(settings.control, "");
  assert_int_equal(settings.chunk, 16);
  assert_int_equal(settings.tlb.levels[1].entries, 2048);
  assert_false(settings.quiet);
}

static void analyses_bring_what_they_need(void **state) {
  (void)state;
  assert_true(READ("MEMPROF_ANALYSES= Causes , DEPS,"));
  assert_int_equal(settings.analyses,
                   BIT(CALLS) | BIT(CAUSES) | BIT(CACHE) | BIT(OBJECTS) | BIT(DEPS));
  assert_true(READ("MEMPROF_ANALYSES=all"));
  assert_int_equal(settings.analyses, (BIT(COUNT) - 1) & ~BIT(TRACE) & ~BIT(ORDER) & ~BIT(EXPLAIN));
  assert_true(READ("MEMPROF_ANALYSES=all,trace"));
  assert_int_equal(settings.analyses, (BIT(COUNT) - 1) & ~BIT(ORDER) & ~BIT(EXPLAIN));
  assert_true(READ("MEMPROF_ANALYSES=None"));
  assert_int_equal(settings.analyses, 0);
}

static void sizes_are_powers_of_1024(void **state) {
  (void)state;
  static const struct {
    const char *text;
    uint64_t size;
  } sizes[] = {{"512", 512},     {"64B", 64},         {"32k", 32768},
               {"32 KB", 32768}, {"2MiB", 2097152},   {"1.25M", 1310720},
               {"0.1K", 102},    {"3gb", 3221225472}, {"18446744073709551615", UINT64_MAX}};
  uint64_t size;
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    assert_true(slice_to_size(slice_of(sizes[i].text), &size));
    assert_int_equal(size, sizes[i].size);
  }
  static const char *const others[] = {"",         "K",   "-1",  "1.5",  "1.2.3K",
                                       "1KK",      "1 2", "1e3", "0x10", "18446744073709551616",
                                       "16777216T"};
  for (size_t i = 0; i < COUNT_OF(others); i++)
    assert_false(slice_to_size(slice_of(others[i]), &size));
}

static void a_level_overrides_the_preset(void **state) {
  (void)state;
  assert_true(
      READ("MEMPROF_LL=96 KiB , 3 , 128 , No-Write-Allocate , ROUND-ROBIN", "MEMPROF_CPU=XScale"));
  assert_level(LEVEL_D1, "32K,32,32,round-robin,no-write-allocate", "preset xscale");
  assert_level(LEVEL_L2, "off", "preset xscale");
  assert_level(LEVEL_LL, "96K,3,128,round-robin,no-write-allocate", "MEMPROF_LL");
  assert_true(READ("MEMPROF_D1=OFF", "MEMPROF_I1=262140,65535,4"));
  assert_level(LEVEL_D1, "off", "MEMPROF_D1");
  assert_level(LEVEL_I1, "262140,65535,4", "MEMPROF_I1");
}

static void every_preset_can_be_simulated(void **state) {
  (void)state;
  struct geometry geometry;
  for (const struct preset *preset = presets; preset->name; preset++)
    for (int level = 0; level < LEVEL_COUNT; level++)
      assert_null(geometry_parse(slice_of(preset->levels[level]), &geometry));
}

static void a_tlb_has_one_or_two_levels(void **state) {
  (void)state;
  assert_true(READ("MEMPROF_TLB=48,48"));
  assert_memory_equal(&settings.tlb, &((struct tlb_shape){{{48, 48}}, 4096}), sizeof settings.tlb);
  assert_true(READ("MEMPROF_TLB=32, 4, 2m"));
  assert_memory_equal(&settings.tlb, &((struct tlb_shape){{{32, 4}}, 2 << 20}),
                      sizeof settings.tlb);
  assert_true(READ("MEMPROF_TLB=64,4,1536,12"));
  assert_memory_equal(&settings.tlb, &((struct tlb_shape){{{64, 4}, {1536, 12}}, 4096}),
                      sizeof settings.tlb);
}

static void a_bad_value_gets_one_line(void **state) {
  (void)state;
  static const struct {
    const char *variable, *value, *reason;
  } refusals[] = {
      {"ANALYSES", "cache,cash", "\"cash\" is not an analysis; expected none, or a comma list"},
      {"ANALYSES", "none,cache", "none must stand alone"},
      {"ANALYSES", ",", "expected none, or a comma list"},
      {"CPU", "6502", "expected one of host, xscale"},
      {"D1", "32K", "expected SIZE,WAYS,LINE["},
      {"D1", "32K,8,64,fifo", "expected SIZE,WAYS,LINE["},
      {"D1", "32K,8,64,lru,plru", "expected SIZE,WAYS,LINE["},
      {"D1", "32K,0,64", "WAYS must be"},
      {"D1", "4M,65536,64", "WAYS must be"},
      {"D1", "24K,8,48", "LINE must be"},
      {"D1", "32K,7,64", "SIZE must be"},
      {"D1", "0,8,64", "SIZE must be"},
      {"LL", "1T,16,64", "SIZE must be at most"},
      {"D1", "48K,12,64,plru", "plru needs"},
      {"PREFETCH", "yes", "expected off or stream"},
      {"TLB", "64", "expected ENTRIES,WAYS"},
      {"TLB", "64,4,64,4,4K,1", "expected ENTRIES,WAYS"},
      {"TLB", "64,5", "ENTRIES must be"},
      {"TLB", "64,0", "WAYS must be"},
      {"TLB", "64,4,3000", "PAGE must be"},
      {"CHUNK", "0", "a power of two from 1 to 2M"},
      {"CHUNK", "24", "a power of two from 1 to 2M"},
      {"WORKING_SET_UNIT", "4M", "a power of two from 1 to 2M"},
      {"INTERVAL", "-5", "a whole number"},
      {"THREADS", "2", "all or main"},
      {"MEMORY_LIMIT", "0", "a size above 0"},
      {"QUIET", "2", "0 or 1"},
  };
  for (size_t i = 0; i < COUNT_OF(refusals); i++) {
    char entry[100];
    char start[100];
    snprintf(entry, sizeof entry, "MEMPROF_%s=%s", refusals[i].variable, refusals[i].value);
    snprintf(start, sizeof start, "memprof: MEMPROF_%s=\"%s\": ", refusals[i].variable,
             refusals[i].value);
    assert_false(READ("MEMPROF_TYPO=1", entry));
    const char *message = text_string(&messages);
    assert_ptr_equal(strstr(message, start), message);
    assert_non_null(strstr(message, refusals[i].reason));
    assert_string_equal(strchr(message, '\n'), "\n");
  }
  assert_false(READ("MEMPROF_THREADS=a\nb"));
  assert_string_equal(text_string(&messages),
                      "memprof: MEMPROF_THREADS=\"a\\x0ab\": expected all or main\n");
}

static void an_unknown_name_gets_the_nearest(void **state) {
  (void)state;
  static char *const slips[][2] = {{"MEMPROF_ANALYSIS=all", "MEMPROF_ANALYSES\n"},
                                   {"MEMPROF_OUTPUT=x", "MEMPROF_OUT\n"},
                                   {"MEMPROF_MEM=1G", "MEMPROF_MEMORY_LIMIT\n"},
                                   {"MEMPROF_QUITE=1", "MEMPROF_QUIET\n"},
                                   {"memprof_chunk=8", "MEMPROF_CHUNK\n"},
                                   {"MEMPROF_VEIW=source", "MEMPROF_VIEW\n"},
                                   {"MEMPROF_L3=off", "MEMPROF_L"}};
  for (size_t i = 0; i < COUNT_OF(slips); i++) {
    assert_true(READ("MEMPROF_CPU=zen3", slips[i][0]));
    const char *advice = strstr(text_string(&messages), "the nearest is ");
    assert_non_null(advice);
    assert_non_null(strstr(advice, slips[i][1]));
  }
  assert_true(READ("MEMPROF_CPU=zen3", "MEMPROF_OPTIONS=a", "MEMPROF_SYMBOLIZER_PATH=b",
                   "MEMPROF_VIEW=source", "MEMPROF_IGNORE=c", "MEMPROF_CLANG=d", "MEMPROFILE=e",
                   "NO_EQUALS"));
  assert_string_equal(text_string(&messages), "");
}

static void the_manual_has_every_setting_and_preset(void **state) {
  (void)state;
  static char manual[1 << 16];
  FILE *file = fopen(MANUAL, "r");
  assert_non_null(file);
  assert_in_range(fread(manual, 1, sizeof manual, file), 1, sizeof manual - 1);
  fclose(file);

  char row[400];
#define SETTING(type, field, variable, usual, help)                                                \
  snprintf(row, sizeof row, "| `%s` | %s | %s", variable, help, *usual ? "`" usual "` |" : "");    \
  if (!strstr(manual, row))                                                                        \
    fail_msg("docs/settings.md needs the row %s", row);
#include "settings/settings.def"
#undef SETTING
  for (const struct preset *preset = presets; preset->name; preset++) {
    snprintf(row, sizeof row, "| `%s` | `%s` | `%s` | `%s` | `%s` |", preset->name,
             preset->levels[0], preset->levels[1], preset->levels[2], preset->levels[3]);
    if (!strstr(manual, row))
      fail_msg("docs/settings.md needs the row %s", row);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_empty_variable_is_an_unset_one),
      cmocka_unit_test(analyses_bring_what_they_need),
      cmocka_unit_test(sizes_are_powers_of_1024),
      cmocka_unit_test(a_level_overrides_the_preset),
      cmocka_unit_test(every_preset_can_be_simulated),
      cmocka_unit_test(a_tlb_has_one_or_two_levels),
      cmocka_unit_test(a_bad_value_gets_one_line),
      cmocka_unit_test(an_unknown_name_gets_the_nearest),
      cmocka_unit_test(the_manual_has_every_setting_and_preset),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
