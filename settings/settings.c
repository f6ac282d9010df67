/* Each row of settings.def names a type, and read_TYPE below reads a value of it into the row's
 * field. A reader that returns false has said what it expected. */
#include "settings/settings.h"

#include "settings/host.h"

#include <string.h>

struct reading {
  struct settings *settings;
  char *const *environment;
  struct text *messages;
  const char *variable;
  struct slice value; /* empty only if the row has no default */
};

void settings_refuse(struct text *messages, const char *variable, struct slice value) {
  text_format(messages, "memprof: %s=", variable);
  slice_quote(value, messages);
  text_add(messages, ": ");
}

/* The reason may be empty, and the form may go on with more words. */
static void begin_refusal(const struct reading *reading, const char *reason, const char *form) {
  settings_refuse(reading->messages, reading->variable, reading->value);
  text_format(reading->messages, "%s%sexpected %s", reason, *reason ? "; " : "", form);
}

static bool refuse(const struct reading *reading, const char *reason, const char *form) {
  begin_refusal(reading, reason, form);
  text_add(reading->messages, "\n");
  return false;
}

#define NEEDS(identifier) (1U << ANALYSIS_##identifier)
static const struct analysis_row {
  const char *name;
  bool in_all;
  uint32_t needs;
} analysis_rows[] = {
#define ANALYSIS(identifier, name, in_all, needs, answers) {#name, in_all, needs},
#include "settings/analyses.def"
#undef ANALYSIS
};

const char *analysis_name(enum analysis_id analysis) { return analysis_rows[analysis].name; }

static bool read_analyses(struct reading *reading, uint32_t *analyses) {
  const char *form = "none, or a comma list of analyses";
  struct slice list = reading->value;
  if (slice_is(list, "none"))
    return true;
  for (struct slice item; slice_split(&list, ',', &item);) {
    uint32_t named = 0;
    for (int id = 0; id < ANALYSIS_COUNT; id++) {
      const struct analysis_row *row = &analysis_rows[id];
      if (slice_is(item, row->name) || (row->in_all && slice_is(item, "all")))
        named |= 1U << id | row->needs | NEEDS(CALLS);
    }
    *analyses |= named;
    if (named || slice_is_empty(item))
      continue;
    if (slice_is(item, "none"))
      return refuse(reading, "none must stand alone", form);
    settings_refuse(reading->messages, reading->variable, reading->value);
    slice_quote(item, reading->messages);
    text_add(reading->messages, " is not an analysis; expected none, or a comma list of all");
    for (int id = 0; id < ANALYSIS_COUNT; id++)
      text_format(reading->messages, ", %s", analysis_rows[id].name);
    text_add(reading->messages, "\n");
    return false;
  }
  return *analyses || refuse(reading, "", form);
}

static bool read_text(struct reading *reading, const char **text) {
  *text = slice_copy(reading->value, &reading->settings->texts);
  if (!*text)
    text_format(reading->messages, "memprof: no memory to read %s\n", reading->variable);
  return *text != NULL;
}

static bool read_cpu(struct reading *reading, const char **cpu) {
  *cpu = "host";
  if (slice_is(reading->value, *cpu))
    return true;
  for (const struct preset *preset = presets; preset->name; preset++)
    if (slice_is(reading->value, preset->name)) {
      *cpu = preset->name;
      for (int level = 0; level < LEVEL_COUNT; level++) {
        geometry_parse(slice_of(preset->levels[level]), &reading->settings->caches[level]);
        reading->settings->caches[level].origin = preset->origin;
      }
      return true;
    }
  begin_refusal(reading, "", "one of host");
  for (const struct preset *preset = presets; preset->name; preset++)
    text_format(reading->messages, ", %s", preset->name);
  text_add(reading->messages, "\n");
  return false;
}

static bool read_level(struct reading *reading, struct geometry *geometry) {
  if (slice_is_empty(reading->value))
    return true;
  const char *problem = geometry_parse(reading->value, geometry);
  geometry->origin = reading->variable;
  return !problem || refuse(reading, problem,
                            "SIZE,WAYS,LINE[,lru|round-robin|plru][,no-write-allocate] or off");
}

static bool read_prefetch(struct reading *reading, bool *prefetch) {
  *prefetch = slice_is(reading->value, "stream");
  return *prefetch || slice_is(reading->value, "off") || refuse(reading, "", "off or stream");
}

static bool read_threads(struct reading *reading, bool *main_only) {
  *main_only = slice_is(reading->value, "main");
  return *main_only || slice_is(reading->value, "all") || refuse(reading, "", "all or main");
}

static bool read_flag(struct reading *reading, bool *flag) {
  static const char *const words[] = {"0", "1", "off", "on", "no", "yes", "false", "true"};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (slice_is(reading->value, words[i])) {
      *flag = i % 2;
      return true;
    }
  return refuse(reading, "", "0 or 1");
}

static bool read_tlb(struct reading *reading, struct tlb_shape *tlb) {
  const char *problem = tlb_parse(reading->value, tlb);
  return !problem || refuse(reading, problem, "ENTRIES,WAYS[,ENTRIES,WAYS][,PAGE]");
}

static bool read_unit(struct reading *reading, uint64_t *unit) {
  enum { LARGEST_UNIT = 2 << 20 };
  return (slice_to_size(reading->value, unit) && is_power_of_two(*unit) && *unit <= LARGEST_UNIT) ||
         refuse(reading, "", "a power of two from 1 to 2M");
}

static bool read_count(struct reading *reading, uint64_t *count) {
  return slice_is_empty(reading->value) || slice_to_size(reading->value, count) ||
         refuse(reading, "", "a whole number, such as 5000 or 16K");
}

/* Any other number stands for the power of two below it. */
static bool read_period(struct reading *reading, uint64_t *period) {
  enum { LONGEST_PERIOD = 1 << 16 };
  if (slice_is_empty(reading->value))
    return true;
  if (!slice_to_size(reading->value, period) || !*period || *period > LONGEST_PERIOD)
    return refuse(reading, "", "a whole number from 1 to 64K");
  while (!is_power_of_two(*period))
    *period &= *period - 1;
  return true;
}

static bool read_size(struct reading *reading, uint64_t *size) {
  return slice_is_empty(reading->value) || (slice_to_size(reading->value, size) && *size > 0) ||
         refuse(reading, "", "a size above 0, such as 512M or 4G");
}

static const char *value_in(const char *entry, const char *variable) {
  size_t size = strlen(variable);
  return strncmp(entry, variable, size) == 0 && entry[size] == '=' ? entry + size + 1 : NULL;
}

static struct reading *look_up(struct reading *reading, const char *variable, const char *usual) {
  const char *value = NULL;
  for (char *const *entry = reading->environment; *entry && !value; entry++)
    value = value_in(*entry, variable);
  reading->variable = variable;
  reading->value = slice_of(value && !slice_is_empty(slice_of(value)) ? value : usual);
  return reading;
}

static const char *const known_variables[] = {
#define SETTING(type, field, variable, usual, help) variable,
#include "settings/settings.def"
#undef SETTING
    /* Read when compiling. */
    "MEMPROF_VIEW", "MEMPROF_IGNORE", "MEMPROF_CLANG", "MEMPROF_FLANG", "MEMPROF_RUSTC",
};

static bool is_known(const char *entry) {
  for (size_t i = 0; i < COUNT_OF(known_variables); i++)
    if (value_in(entry, known_variables[i]))
      return true;
  /* These belong to clang's -fmemory-profile. */
  return value_in(entry, "MEMPROF_OPTIONS") || value_in(entry, "MEMPROF_SYMBOLIZER_PATH");
}

/* A name that was cut short, or run on, is nearer than its count of edits says. */
static const char *nearest_variable(struct slice name) {
  const char *nearest = NULL;
  uint64_t least = UINT64_MAX;
  for (size_t i = 0; i < COUNT_OF(known_variables); i++) {
    struct slice known = slice_of(known_variables[i]);
    struct slice rest = name;
    bool shares_start =
        slice_take(&rest, known.begin) || strncmp(known.begin, name.begin, slice_size(name)) == 0;
    uint64_t distance = min_u64(edit_distance(name, known), shares_start ? 2 : UINT64_MAX);
    if (distance < least) {
      least = distance;
      nearest = known_variables[i];
    }
  }
  return nearest;
}

static void warn_of_unknown(char *const *environment, struct text *messages) {
  for (char *const *entry = environment; *entry; entry++) {
    const char *equals = strchr(*entry, '=');
    if (!equals || slice_is_empty(slice_of(equals + 1)))
      continue;
    struct slice name = {*entry, equals};
    struct slice suffix = name;
    if (!slice_take(&suffix, "MEMPROF_") || is_known(*entry))
      continue;
    text_add(messages, "memprof: ignoring the unknown variable ");
    slice_quote(name, messages);
    text_format(messages, "; the nearest is %s\n", nearest_variable(name));
  }
}

/* A level has no origin until a variable or a preset has set it. */
static void detect_the_rest(struct geometry caches[LEVEL_COUNT], struct text *messages) {
  struct geometry host[LEVEL_COUNT];
  bool detected = false;
  for (int level = 0; level < LEVEL_COUNT; level++) {
    if (caches[level].origin)
      continue;
    if (!detected) {
      struct cpu_cache by_processor[CPU_CACHE_COUNT] = {{0}};
      cpu_describe_caches(by_processor);
      host_caches(by_processor, "", host);
    }
    detected = true;
    caches[level] = host[level];
    geometry_repair(&caches[level], level, messages);
  }
}

static uint64_t first_data_line(const struct geometry caches[LEVEL_COUNT]) {
  for (enum level level = LEVEL_D1; level < LEVEL_COUNT; level++)
    if (caches[level].size)
      return caches[level].line;
  return geometry_default(LEVEL_D1).line;
}

bool settings_read(struct settings *settings, char *const *environment, struct text *messages) {
  *settings = (struct settings){0};
  struct reading reading = {.settings = settings, .environment = environment, .messages = messages};
  bool usable = true;
#define SETTING(type, field, variable, usual, help)                                                \
  usable = usable && read_##type(look_up(&reading, variable, usual), &settings->field);
#include "settings/settings.def"
#undef SETTING
  if (!usable)
    return false;

  warn_of_unknown(environment, messages);
  detect_the_rest(settings->caches, messages);
  settings->line_size = first_data_line(settings->caches);
  if (!settings->memory_limit)
    settings->memory_limit = host_memory("") / 2;
  return true;
}

void settings_release(struct settings *settings) { arena_release(&settings->texts); }
