/* memprof merge: adds up profiles, one at a time, by the rules of tables.def. Memory grows with the
 * program's size, and with each process only by its row in `ranks`. */
#include "cli/commands/commands.h"
#include "cli/compare.h"
#include "cli/folder.h"
#include "cli/output.h"
#include "profile/queries.h"
#include "profile/schema.h"
#include "report/files.h"
#include "report/findings/findings.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Addresses, and times within a run, mean something else in each process. */
static const table_set per_process_tables =
    TABLE_BIT(hot_chunks) | TABLE_BIT(timeline) | TABLE_BIT(trace_nodes);

static void add_note(struct profile *sum, const char *text) {
  profile_add_note(sum, (struct note_row){profile_intern(sum, text), 0});
}

/* What a process adds to the sum is the difference between two of these. */
struct tally {
  struct costs total;
  uint64_t *instructions; /* each function's own */
  row_id function_count;
};

static struct tally take_tally(const struct profile *sum) {
  row_id count = profile_function_count(sum);
  struct tally tally = {profile_totals(sum), allocate(count + 1, sizeof(uint64_t)), count};
  for (row_id id = 1; id <= profile_line_count(sum); id++) {
    const struct line_row *line = profile_line(sum, id);
    tally.instructions[profile_place(sum, line->place)->function] += line->self.of[COST_IR];
  }
  return tally;
}

/* Describes a profile that is not itself a merged one, and has just been added, as one process. */
static void add_process(struct profile *sum, const struct tally *before, const char *rank,
                        const char *path) {
  char *name = format_string("%s%s", *rank ? "rank " : "", *rank ? rank : path);
  if (profile_find_rank(sum, (struct rank_row){.name = profile_find_string(sum, name)})) {
    free(name);
    name = format_string("%s, number %" PRIu64, path, profile_rank_count(sum) + 1);
  }
  struct tally after = take_tally(sum);
  for (int cost = 0; cost < COST_COUNT; cost++)
    after.total.of[cost] -= before->total.of[cost];
  profile_add_rank(sum, (struct rank_row){profile_intern(sum, name), after.total});
  for (row_id id = 1; id <= after.function_count; id++) {
    uint64_t own =
        after.instructions[id] - (id <= before->function_count ? before->instructions[id] : 0);
    if (own)
      profile_add_spread(sum, (struct spread_row){id, 1, own, own, own});
  }
  free(after.instructions);
  free(name);
}

/* A fact stays if every process agrees on it. The first command stands for all, and so does any bad
 * ending, which must not pass diff's gate. */
static void merge_facts(struct profile *sum, const struct profile *part) {
  if (profile_ended_badly(part)) {
    const char *ended = profile_get_fact(part, "ended");
    profile_set_fact(sum, "ended", ended);
    if (!profile_rank_count(part)) /* a merged one brings its notes */
      profile_add_note(
          sum,
          (struct note_row){profile_format(sum, "A process ended early or badly: %s.", ended), 1});
  }
  for (row_id id = 1; id <= profile_fact_count(sum); id++) {
    struct fact_row *fact = profile_fact(sum, id);
    const char *name = profile_string(sum, fact->name);
    if (strcmp(name, "command") != 0 && strcmp(name, "ended") != 0 &&
        strcmp(profile_string(sum, fact->value), profile_get_fact(part, name)) != 0)
      fact->value = 0;
  }
}

static void check_alike(const struct profile *sum, const struct profile *part, const char *first,
                        const char *path) {
  require_same_version(sum, first, part, path);
  const char *setting = differing_setting(sum, part);
  if (strcmp(profile_get_fact(sum, "analyses"), profile_get_fact(part, "analyses")) != 0)
    setting = "analyses";
  else if (!setting && sum->measured != part->measured)
    setting = "events";
  if (setting)
    fail("cannot merge %s with %s: they have different %s", path, first, setting);
}

/* The rows go straight into the sum. Only what describes the run is read apart, as `part`. */
static void merge_profile(struct profile *sum, const char *path, const char *first) {
  struct profile part = {0};
  table_set telling = TABLE_BIT(hot_chunks) | TABLE_BIT(timeline);
  load_profile_part(&part, path, (struct reading){.skipped = all_tables_but(telling)});
  if (first)
    check_alike(sum, &part, first, path);
  struct tally before = take_tally(sum);
  table_set skipped = per_process_tables | TABLE_BIT(findings) | (first ? TABLE_BIT(facts) : 0);
  load_profile_part(sum, path, (struct reading){.skipped = skipped});
  sum->truncated = false; /* that is the part's, and becomes a note */
  if (!profile_rank_count(&part))
    add_process(sum, &before, profile_get_fact(&part, "rank"), path);
  if (profile_hot_chunk_count(&part) || profile_interval_count(&part))
    add_note(sum, "Timelines and chunks' addresses are only in each process's own profile.");
  merge_facts(sum, &part);
  if (sum->truncated)
    fail("out of memory");
  if (part.truncated)
    add_note(sum, "Memory ran out while a process was reporting, so rows are missing.");
  sum->older_version = part.older_version;
  free(before.instructions);
  profile_release(&part);
}

/* The file appears whole or not at all. */
static void save(const char *folder, const char *name, const struct profile *profile,
                 void (*write_text)(struct text *, const struct profile *)) {
  struct text text = {0};
  write_text(&text, profile);
  if (text.truncated)
    fail("out of memory");
  char *path = format_string("%s/%s", folder, name), *unfinished = format_string("%s.tmp", path);
  FILE *file = fopen(unfinished, "w");
  if (!file || fwrite(text_string(&text), 1, text_size(&text), file) != text_size(&text) ||
      fclose(file) != 0 || rename(unfinished, path) != 0) {
    int error = errno;
    unlink(unfinished);
    fail("cannot write %s: %s", path, strerror(error));
  }
  free(path);
  free(unfinished);
  text_release(&text);
}

/* It would show an earlier profile. */
static void remove_outdated(const char *folder, const char *name) {
  char *path = format_string("%s/%s", folder, name);
  unlink(path);
  free(path);
}

static void save_all(const char *folder, const struct profile *sum) {
  if (mkdir(folder, 0777) != 0 && errno != EEXIST)
    fail("cannot make the folder %s: %s", folder, strerror(errno));
  char *profile = format_string("%s/profile.json", folder);
  refuse_to_overwrite_input(profile);
  free(profile);
  save(folder, "profile.json", sum, write_profile_json);
  save(folder, "callgrind.out", sum, write_callgrind);
  save(folder, "summary.txt", sum, write_summary);
  if (profile_footprint_count(sum))
    save(folder, "footprint.out", sum, write_footprint);
  else
    remove_outdated(folder, "footprint.out");
  remove_outdated(folder, "report.html");
}

/* A pattern such as out* easily takes in the result of the last merge, and would count it twice. */
static void refuse_own_output(const char *output, const char *input) {
  struct stat out, in;
  if (stat(output, &out) == 0 && stat(input, &in) == 0 && out.st_dev == in.st_dev &&
      out.st_ino == in.st_ino)
    fail("%s is both an input and the output; choose another folder with -o", input);
}

static const struct flag *merge_flags(void) {
  static const struct flag flags[] = {
      {"output", 'o', "FOLDER", "Where to put the result. The default is memprof.merged."},
      {"quiet", 'q', NULL, "Print no summary."},
      {0},
  };
  return flags;
}

static int merge(int argc, char **argv) {
  const char *output = "memprof.merged";
  bool quiet = false;
  for (int key; (key = next_flag(&merge_command, argc, argv)) != NO_MORE_FLAGS;) {
    quiet |= key == 'q';
    output = key == 'o' ? optarg : output;
  }
  expect_operands(&merge_command, argc, argv, 1, argc);
  struct profile sum = {0};
  for (int index = optind; index < argc; index++) {
    refuse_own_output(output, argv[index]);
    merge_profile(&sum, argv[index], index > optind ? argv[optind] : NULL);
  }
  profile_set_fact(&sum, "rank", "");
  profile_set_fact(&sum, "folder", output);
  derive_findings(&sum);
  save_all(output, &sum);
  struct text summary = {0};
  if (!quiet)
    write_summary(&summary, &sum);
  print_text(&summary);
  profile_release(&sum);
  return EXIT_SUCCESS;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "FOLDER...",
    .brief = "Add up the profiles of several runs or MPI ranks",
    .description = "Adds up profiles that were taken with the same settings, and writes a folder "
                   "like that of one run. A loop gets the gravest of its verdicts. The tables "
                   "`ranks` and `imbalance` of `memprof report` compare the processes.",
    .flags = merge_flags,
    .example = "memprof merge out.rank* -o all && memprof report ranks all",
    .run = merge,
};
