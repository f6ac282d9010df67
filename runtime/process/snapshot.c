#include "runtime/process/snapshot.h"

#include "report/findings/findings.h"
#include "runtime/collect/builds.h"
#include "runtime/collect/counts.h"
#include "runtime/dispatch/analyses.h"
#include "runtime/hooks/streams.h"
#include "runtime/nests/nests.h"
#include "runtime/output/folder_name.h"

#include <string.h>
#include <sys/resource.h>

static struct text command;
static void (*annotate_profile)(struct profile *profile);

/* As one would type it to a shell. */
static void add_argument(struct text *line, const char *argument) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
  if (text_size(line))
    text_add(line, " ");
  if (*argument && !argument[strspn(argument, plain)]) {
    text_add(line, argument);
    return;
  }
  text_add(line, "'");
  for (; *argument; argument++)
    if (*argument == '\'')
      text_add(line, "'\\''");
    else
      text_append(line, argument, 1);
  text_add(line, "'");
}

void snapshots_start(int argc, char **argv, void (*annotate)(struct profile *profile)) {
  /* A copy, because programs overwrite their arguments. */
  for (int index = 0; index < argc && argv[index]; index++)
    add_argument(&command, argv[index]);
  annotate_profile = annotate;
}

static void set_number(struct profile *profile, const char *name, long value) {
  profile_add_fact(profile, (struct fact_row){.name = profile_intern(profile, name),
                                              .value = profile_format(profile, "%ld", value)});
}

static void describe_process(struct profile *profile) {
  profile_set_fact(profile, "command", text_string(&command));
  set_number(profile, "pid", system_call(SYS_getpid));
  struct rusage usage = {0};
  if (system_call(SYS_getrusage, RUSAGE_SELF, &usage) == 0)
    set_number(profile, "page_faults", usage.ru_minflt);
  profile_set_fact(profile, "host", host_name());
  if (mpi_rank() != NO_RANK)
    set_number(profile, "rank", mpi_rank());
}

static void note_unfinished_loops(struct profile *profile) {
  static const char sentence[] = "entries of simple loops had not ended, and so are not counted; "
                                 "compile with MEMPROF_SHORTCUTS=0 to count them as they run";
  for (const struct thread *thread = threads_first(); thread; thread = thread->next)
    if (streams_unfinished(thread))
      profile_add_note(profile, (struct note_row){profile_intern(profile, sentence),
                                                  streams_unfinished(thread)});
}

void snapshot_take(struct profile *profile) {
  profile->measured = COUNTED_COSTS | analyses_measures();
  profile_set_fact(profile, "version", MEMPROF_VERSION);
  describe_process(profile);
  builds_collect(profile);
  note_unfinished_loops(profile);

  struct collector collector;
  if (collector_start(&collector, profile)) {
    collect_counts(&collector);
    analyses_collect(&collector);
    nests_collect(&collector);
    add_compilers_object(&collector);
    add_inclusive_costs(&collector);
  }
  arena_release(&collector.arena);
  derive_findings(profile);
  annotate_profile(profile);
  losses_collect(profile);
}
