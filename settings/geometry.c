#include "settings/geometry.h"

#include <inttypes.h>

#define XSCALE_CACHE "32K,32,32,round-robin,no-write-allocate"
#define PRESET(name, ...)                                                                          \
  {                                                                                                \
    name, "preset " name, { __VA_ARGS__ }                                                          \
  }

/* Where the last level's size varies with the model, the comment names the one chosen. */
const struct preset presets[] = {
    PRESET("xscale", XSCALE_CACHE, XSCALE_CACHE, "off", "off"),
    PRESET("skylake", "32K,8,64", "32K,8,64", "256K,4,64", "8M,16,64"),            /* i7-6700 */
    PRESET("icelake-server", "32K,8,64", "48K,12,64", "1280K,20,64", "60M,12,64"), /* Xeon 8380 */
    PRESET("sapphirerapids", "32K,8,64", "48K,12,64", "2M,16,64", "105M,15,64"),   /* Xeon 8480 */
    PRESET("zen3", "32K,8,64", "32K,8,64", "512K,8,64", "32M,16,64"),
    PRESET("zen4", "32K,8,64", "32K,8,64", "1M,8,64", "32M,16,64"),
    PRESET("zen5", "32K,8,64", "48K,12,64", "1M,16,64", "32M,16,64"),
    PRESET("graviton3", "64K,4,64", "64K,4,64", "1M,8,64", "32M,16,64"),
    {0},
};

static const char *const policy_names[] = {"lru", "round-robin", "plru"};

const char *policy_name(enum policy policy) { return policy_names[policy]; }

const char *level_name(enum level level) {
  static const char *const names[] = {"I1", "D1", "L2", "LL"};
  return names[level];
}

static bool parse_policy(struct slice word, enum policy *policy) {
  for (size_t i = 0; i < COUNT_OF(policy_names); i++)
    if (slice_is(word, policy_names[i])) {
      *policy = (enum policy)i;
      return true;
    }
  return false;
}

static const char *shape_problem(uint64_t size, uint64_t ways, uint64_t line) {
  if (!is_power_of_two(line) || line < SHORTEST_LINE || line > LONGEST_LINE)
    return "LINE must be a power of two from 4 to 32K";
  if (ways == 0 || ways > MOST_WAYS)
    return "WAYS must be from 1 to 65535";
  if (size == 0 || size % (ways * line) != 0)
    return "SIZE must be one or more whole sets of WAYS times LINE bytes";
  return size / line > MOST_LINES ? "SIZE must be at most 1G lines" : NULL;
}

const char *geometry_parse(struct slice text, struct geometry *geometry) {
  *geometry = (struct geometry){.write_allocate = true};
  if (slice_is(text, "off"))
    return NULL;

  uint64_t size;
  uint64_t ways;
  uint64_t line;
  struct slice item;
  if (!slice_split(&text, ',', &item) || !slice_to_size(item, &size) ||
      !slice_split(&text, ',', &item) || !slice_to_decimal(item, &ways) ||
      !slice_split(&text, ',', &item) || !slice_to_size(item, &line))
    return "";
  for (bool has_policy = false; slice_split(&text, ',', &item);)
    if (slice_is(item, "no-write-allocate"))
      geometry->write_allocate = false;
    else if (!has_policy && parse_policy(item, &geometry->policy))
      has_policy = true;
    else
      return "";

  const char *problem = shape_problem(size, ways, line);
  if (problem)
    return problem;
  if (geometry->policy == POLICY_PLRU && !is_power_of_two(ways))
    return "plru needs WAYS to be a power of two";
  geometry->size = size;
  geometry->ways = (uint32_t)ways;
  geometry->line = (uint32_t)line;
  return NULL;
}

void geometry_print(const struct geometry *geometry, struct text *text) {
  if (geometry->size == 0) {
    text_add(text, "off");
    return;
  }
  static const char *const units[] = {"", "K", "M", "G"};
  uint64_t size = geometry->size;
  size_t unit = 0;
  for (; size % 1024 == 0 && unit + 1 < COUNT_OF(units); unit++)
    size /= 1024;
  text_format(text, "%" PRIu64 "%s,%u,%u", size, units[unit], geometry->ways, geometry->line);
  if (geometry->policy != POLICY_LRU)
    text_format(text, ",%s", policy_name(geometry->policy));
  if (!geometry->write_allocate)
    text_add(text, ",no-write-allocate");
}

enum { KIB = 1 << 10, MIB = 1 << 20 };

struct geometry geometry_default(enum level level) {
  static const uint64_t sizes[] = {32 * KIB, 32 * KIB, 512 * KIB, 8 * MIB};
  return (struct geometry){sizes[level], level == LEVEL_LL ? 16 : 8, 64, POLICY_LRU, true,
                           "default"};
}

void geometry_repair(struct geometry *geometry, enum level level, struct text *messages) {
  enum { SHORTEST_REAL_LINE = 16, LONGEST_REAL_LINE = 512 };
  uint64_t largest = level <= LEVEL_D1 ? MIB : level == LEVEL_L2 ? 64 * MIB : UINT64_C(4096) * MIB;
  const struct geometry found = *geometry;
  const struct geometry usual = geometry_default(level);
  if (found.size == 0)
    return;

  if (found.size < KIB || found.size > largest)
    geometry->size = usual.size;
  if (!is_power_of_two(found.line) || found.line < SHORTEST_REAL_LINE ||
      found.line > LONGEST_REAL_LINE)
    geometry->line = usual.line;
  uint64_t most_ways = min_u64(geometry->size / geometry->line, MOST_WAYS);
  if (found.ways == 0 || found.ways > most_ways)
    geometry->ways = (uint32_t)min_u64(usual.ways, most_ways);
  geometry->size = geometry_sets(geometry) * geometry->ways * geometry->line;
  if (geometry->size == found.size && geometry->ways == found.ways && geometry->line == found.line)
    return;

  text_format(messages, "memprof: %s gives an implausible %s of ", found.origin, level_name(level));
  geometry_print(&found, messages);
  text_add(messages, "; using ");
  geometry_print(geometry, messages);
  text_format(messages, " (set MEMPROF_%s to choose)\n", level_name(level));
  geometry->origin = "detected and repaired";
}

const char *tlb_parse(struct slice list, struct tlb_shape *tlb) {
  enum { MOST_ENTRIES = 1 << 20, SMALLEST_PAGE = 64, USUAL_PAGE = 4096 };
  uint64_t numbers[2 * COUNT_OF(tlb->levels) + 1];
  size_t count = 0;
  for (struct slice item; slice_split(&list, ',', &item);)
    if (count == COUNT_OF(numbers) || !slice_to_size(item, &numbers[count++]))
      return "";
  if (count < 2)
    return "";

  for (size_t level = 0; level < count / 2; level++) {
    uint64_t entries = numbers[2 * level];
    uint64_t ways = numbers[2 * level + 1];
    if (ways == 0 || ways > MOST_WAYS)
      return "WAYS must be from 1 to 65535";
    if (entries == 0 || entries > MOST_ENTRIES || entries % ways != 0)
      return "ENTRIES must be a multiple of WAYS, from 1 to 1M";
    tlb->levels[level].entries = (uint32_t)entries;
    tlb->levels[level].ways = (uint32_t)ways;
  }
  tlb->page = count % 2 ? numbers[count - 1] : USUAL_PAGE;
  if (!is_power_of_two(tlb->page) || tlb->page < SMALLEST_PAGE)
    return "PAGE must be a power of two, at least 64";
  return NULL;
}
