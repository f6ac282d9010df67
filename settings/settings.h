/* What the user asked for, checked. Nothing changes it after start-up. */
#ifndef SETTINGS_SETTINGS_H
#define SETTINGS_SETTINGS_H

#include "settings/geometry.h"
#include "settings/names.h"

enum analysis_id {
#define ANALYSIS(identifier, name, in_all, needs, answers) ANALYSIS_##identifier,
#include "settings/analyses.def"
#undef ANALYSIS
  ANALYSIS_COUNT
};

/* Texts are copies, and empty when unset. */
struct settings {
  uint32_t analyses; /* a bit for each analysis_id, with those that they need; 0 for none */
  const char *out, *cpu;
  struct geometry caches[LEVEL_COUNT];
  uint64_t line_size; /* of the first data level that is on */
  bool prefetch, spills;
  struct tlb_shape tlb;
  uint64_t sample; /* a power of two, or 0 to fit the run */
  uint64_t chunk, top_chunks;
  uint64_t working_set_unit, interval; /* 0 to fit the run */
  bool interval_pages, cycles, trace_nodes;
  const char *loops, *control, *toggle, *skip;
  bool main_thread_only;
  uint64_t contexts, memory_limit;
  bool shortcuts, progress, quiet;
  struct arena texts;
};

/* Reads an array like `environ`. Appends a line to `messages` for each warning. On a value that
 * cannot be used, appends one line that says why and returns false. Lines start with "memprof: ".
 */
bool settings_read(struct settings *settings, char *const *environment, struct text *messages);
void settings_release(struct settings *settings);

static inline bool settings_want(const struct settings *settings, enum analysis_id analysis) {
  return settings->analyses >> analysis & 1;
}

const char *analysis_name(enum analysis_id analysis);

/* Begins the line that refuses a value, up to the reason. */
void settings_refuse(struct text *messages, const char *variable, struct slice value);

/* Names an empty folder, which the runtime removes to tell `memprof run` that it has started. */
#define WITNESS_VARIABLE "MPROF_WITNESS"

#endif
