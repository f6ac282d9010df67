#include "runtime/process/results.h"

#include "arch/x86_64/system_call.h"
#include "report/files.h"
#include "runtime/events/analysis.h"
#include "runtime/output/folder.h"
#include "runtime/output/folder_name.h"
#include "runtime/output/output.h"
#include "runtime/process/family.h"
#include "runtime/process/process.h"
#include "runtime/process/snapshot.h"
#include "runtime/process/watchdog.h"
#include "runtime/threads/threads.h"

#include <sys/mman.h>

/* Address space, not memory. */
enum { RESERVE_SIZE = 8 << 20 };

static _Atomic long reserve = -1;
static atomic_uint dumps;

void results_start(void) {
  reserve = system_map(RESERVE_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
}

void results_release_reserve(void) {
  long address = atomic_exchange(&reserve, -1);
  if (address >= 0)
    system_call(SYS_munmap, address, (size_t)RESERVE_SIZE);
}

void results_forked(void) { dumps = 0; }

struct results {
  struct profile profile;
  struct text subfolder; /* empty, or ending in a slash */
  struct text contents;  /* of the latest file */
  size_t memory_limit;
};

/* The other threads are stopped. */
static void collect(struct results *results, const char *how, int status) {
  results->memory_limit = memory_set_limit(SIZE_MAX);
  struct profile *profile = &results->profile;
  string_id ended = status == NO_STATUS ? profile_intern(profile, how)
                                        : profile_format(profile, "%s with status %d", how, status);
  profile_add_fact(profile,
                   (struct fact_row){.name = profile_intern(profile, "ended"), .value = ended});
  snapshot_take(profile);
}

static void name_folder(struct results *results) {
  struct text folder = {0};
  folder_describe(&folder);
  if (text_size(&results->subfolder)) {
    text_add(&folder, "/");
    text_append(&folder, text_string(&results->subfolder), text_size(&results->subfolder) - 1);
  }
  profile_set_fact(&results->profile, "folder", text_string(&folder));
  text_release(&folder);
}

static void write_file(struct results *results, const char *name,
                       void (*format)(struct text *out, const struct profile *profile)) {
  struct text path = {0};
  text_format(&path, "%s%s", text_string(&results->subfolder), name);
  text_release(&results->contents);
  format(&results->contents, &results->profile);
  if (path.truncated || results->contents.truncated) {
    output_print("memprof: not enough memory to write ");
    output_print(name);
    output_print("\n");
  } else {
    output_replace(text_string(&path), text_string(&results->contents),
                   text_size(&results->contents));
  }
  text_release(&path);
}

static void release(struct results *results) {
  profile_release(&results->profile);
  text_release(&results->subfolder);
  text_release(&results->contents);
  memory_set_limit(results->memory_limit);
}

/* Leaves the summary in `contents`. */
static void write_views(struct results *results) {
  write_file(results, "callgrind.out", write_callgrind);
  if (settings_want(&settings, ANALYSIS_FOOTPRINT))
    write_file(results, "footprint.out", write_footprint);
  write_file(results, "summary.txt", write_summary);
}

static void print_summary(const struct text *summary) {
  if (settings.quiet || mpi_rank() > 0 || !family_is_first())
    return;
  output_print("\n"); /* the program may not have ended its last line */
  output_print(text_string(summary));
  family_print_rest();
}

void results_write(struct thread *thread, void *argument) {
  const struct outcome *outcome = argument;
  struct results results = {0};
  /* A dump that is under way waits for no one, and may take long. */
  while (!threads_stop_within(thread, ENDING_PATIENCE_SECONDS)) {
    if (!watchdog_is_paused()) {
      output_print("memprof: no profile: a thread did not leave the runtime\n");
      return;
    }
  }
  watchdog_pause();
  collect(&results, outcome->how, outcome->status);
  if (!outcome->is_instant)
    threads_resume(thread);
  name_folder(&results);
  /* First, as the rest can be made from it if the disk fills up. */
  write_file(&results, "profile.json", write_profile_json);
  write_views(&results);
  if (outcome->is_certain)
    folder_release();
  watchdog_resume();
  if (!outcome->is_silent)
    print_summary(&results.contents);
  release(&results);
}

void process_dump(struct thread *thread, const char *label) {
  if (!process_is_ours())
    return;
  struct results results = {0};
  threads_stop(thread);
  watchdog_pause();
  collect(&results, STILL_RUNNING, NO_STATUS);
  text_format(&results.subfolder, "dump.%u/", ++dumps);
  threads_resume(thread);
  if (label && *label)
    profile_set_fact(&results.profile, "label", label);
  name_folder(&results);
  if (!results.subfolder.truncated && output_make_folder(text_string(&results.subfolder))) {
    write_views(&results);
    /* Last, so that whoever waits for it finds the dump complete. */
    write_file(&results, "profile.json", write_profile_json);
  }
  watchdog_resume();
  release(&results);
}
