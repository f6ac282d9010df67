/* An object depends on the plugin, its variables and the ignore lists, none of which ccache sees.
 * So they are summed up in a fingerprint, and that is put where ccache does look. */
#include "wrappers/wrapper.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* FNV-1a. */
static void mix(uint64_t *hash, int byte) {
  *hash = (*hash ^ (uint8_t)byte) * UINT64_C(0x100000001b3);
}

static void mix_variable(uint64_t *hash, const char *name) {
  for (const char *value = getenv(name); value && *value; value++)
    mix(hash, *value);
  mix(hash, 0);
}

/* The plugin reports a file that cannot be read. Reading a pipe would leave nothing for it. */
static void mix_file(uint64_t *hash, const char *path) {
  FILE *file = open_regular_file(path);
  if (!file)
    return;
  for (int byte; (byte = getc_unlocked(file)) != EOF;)
    mix(hash, byte);
  mix(hash, 0);
  fclose(file);
}

static uint64_t fingerprint(const char *plugin) {
  uint64_t hash = UINT64_C(0xcbf29ce484222325);
  mix_variable(&hash, "MEMPROF_VIEW");
  mix_variable(&hash, "MEMPROF_SHORTCUTS");
  mix_variable(&hash, "MEMPROF_IGNORE");
  mix_file(&hash, plugin);
  const char *lists = getenv("MEMPROF_IGNORE");
  char *copy = format("%s", lists ? lists : "");
  for (char *rest = copy; rest;)
    mix_file(&hash, strsep(&rest, ":"));
  free(copy);
  return hash;
}

static bool is_run_by_ccache(void) {
  char *link = format("/proc/%d/exe", getppid()), *parent = realpath(link, NULL);
  bool is_ccache = parent && strcmp(basename(parent), "ccache") == 0;
  free(parent);
  free(link);
  return is_ccache;
}

void inform_ccache(struct words *command, const struct arguments *arguments, const char *prefix,
                   const char *plugin) {
  uint64_t hash = fingerprint(plugin);
  /* For a ccache that stands in for clang. Clang ignores this option. */
  words_add(command, format("-frandom-seed=memprof-%016" PRIx64, hash));
  if (!is_run_by_ccache())
    return;
  /* The header has ccache run the preprocessor each time, whose messages are part of its key. */
  words_add(command, format("-imacros%s/lib/memprof/no_direct_mode.h", prefix));
  if (arguments->only_preprocesses)
    fprintf(stderr, "memprof: fingerprint %016" PRIx64 "\n", hash);
}
