/* The summary: one screen. Each part is written on its own, at its greatest length. The lists, and
 * then the later findings, are cut until the whole fits. */
#include "report/summary.h"

#include "report/files.h"
#include "support/paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SCREEN_LINES = 25, MOST_FINDINGS = 3, NAME_COLUMNS = 40 };
/* Explanations are worth running over for. */
enum { LINES_WITH_EXPLANATIONS = 30 };
/* Below this share of the cost, memory is not what holds a program back. */
enum { HEALTHY_PERCENT = 20 };

enum part { HEAD, LINES, FINDINGS, MEMORY, OBJECTS, VERDICTS, DEPENDENCES, TAIL, PART_COUNT };

void summary_paragraph(struct summary *summary, const char *label) {
  char padded[LABEL_COLUMNS + 1] = {0};
  memset(padded, ' ', LABEL_COLUMNS);
  memcpy(padded, label, strnlen(label, LABEL_COLUMNS));
  if (text_size(&summary->words))
    layout_phrases(summary->out, padded, text_string(&summary->words));
  text_clear(&summary->words);
}

void summary_count(struct summary *summary, uint64_t count, const char *noun) {
  text_format(&summary->words, "%s %s%s", figure_short_count(count).text, noun,
              count == 1 ? "" : "s");
}

void describe_place(struct text *out, const struct profile *profile, row_id place) {
  const struct place_row *row = profile_place(profile, place);
  if (row->line)
    text_format(out, "%s:%" PRIu64, base_name(profile_string(profile, row->file)), row->line);
  else
    layout_name(out, place_function(profile, place), NAME_COLUMNS);
}

static void write_finding_head(struct text *out, const struct profile *profile, row_id finding,
                               size_t number) {
  enum { SHARE_COLUMN = 49 };
  const struct finding_row *row = profile_finding(profile, finding);
  const char *share = profile_string(profile, row->share);
  struct text line = {0};
  text_format(&line, "%zu. %s", number, profile_string(profile, row->title));
  size_t used = layout_fit(out, text_string(&line), SCREEN_COLUMNS);
  if (*share) {
    size_t width = min_u64(columns_of(share), SCREEN_COLUMNS);
    size_t column = min_u64(max_u64(SHARE_COLUMN, used + 2), SCREEN_COLUMNS - width);
    if (column <= used) {
      text_add(out, "\n");
      used = 0;
    }
    layout_spaces(out, column - used);
    layout_fit(out, share, width);
  }
  text_add(out, "\n");
  text_clear(&line);
  describe_place(&line, profile, row->place);
  if (profile_place(profile, row->place)->line) {
    text_add(&line, " in ");
    layout_name(&line, place_function(profile, row->place), NAME_COLUMNS);
  }
  layout_paragraph(out, "   ", text_string(&line));
  out->truncated |= line.truncated;
  text_release(&line);
}

void write_finding(struct text *out, const struct profile *profile, row_id finding, size_t number) {
  const struct finding_row *row = profile_finding(profile, finding);
  write_finding_head(out, profile, finding, number);
  if (row->data)
    layout_paragraph(out, "   data  ", profile_string(profile, row->data));
  layout_paragraph(out, "   why   ", profile_string(profile, row->evidence));
  layout_paragraph(out, "   fix   ", profile_string(profile, row->advice));
  if (row->gain)
    layout_paragraph(out, "   gain  ", profile_string(profile, row->gain));
}

static void write_findings(struct text *out, const struct profile *profile, size_t in_full) {
  struct ranked top[MOST_FINDINGS];
  size_t count = 0;
  for (row_id id = 1; id <= profile_finding_count(profile); id++)
    count = keep_heaviest(top, count, MOST_FINDINGS,
                          (struct ranked){profile_finding(profile, id)->cost, id});
  for (size_t index = 0; index < count; index++)
    (index < in_full ? write_finding : write_finding_head)(out, profile, top[index].id, index + 1);
  if (in_full < profile_finding_count(profile))
    text_format(out, "`memprof report findings` explains all %" PRIu64 ".\n",
                profile_finding_count(profile));
}

static bool is_healthy(const struct summary *summary) {
  return summary->cycles.memory < scale_u64(summary->cycles.total, HEALTHY_PERCENT, 100);
}

static void summarize_memory(struct summary *summary) {
  const struct profile *profile = summary->profile;
  if (!profile_ran(profile, "causes") || !summary->cycles.total)
    return;
  text_format(&summary->words, "%s of the run's estimated cost",
              figure_percent(summary->cycles.memory, summary->cycles.total, 0).text);
  if (!profile_finding_count(profile))
    text_add(&summary->words,
             is_healthy(summary) ? ": healthy" : ", but no one change would cure much of it");
  if (*profile_get_fact(profile, "estimated")) {
    const char *period = profile_get_fact(profile, "sample");
    if (strtoul(period, NULL, 10) > 1)
      text_format(&summary->words, "; ~ marks estimates, from 1 line in %s", period);
    else
      text_add(&summary->words, "; ~ marks estimates");
  }
  summary_paragraph(summary, "Memory");
}

/* Unbroken however long it is, so that it can be copied. */
static void write_whole(struct summary *summary, const char *label) {
  text_format(summary->out, "%-*s", LABEL_COLUMNS, label);
  layout_printable(summary->out, text_string(&summary->words));
  text_add(summary->out, "\n");
  text_clear(&summary->words);
}

static const char *next_command(const struct summary *summary) {
  const struct profile *profile = summary->profile;
  if (profile_finding_count(profile))
    return "memprof html";
  if (profile_verdict_count(profile))
    return "memprof report loops";
  if (!profile_ran(profile, "causes") && profile_ran(profile, "heap"))
    return "memprof report heap";
  if (!profile_ran(profile, "causes") && profile_ran(profile, "patterns"))
    return "memprof report patterns";
  if (!profile_ran(profile, "causes") && profile_ran(profile, "workingset"))
    return "memprof report loops";
  if (!profile_ran(profile, "causes") || is_healthy(summary))
    return "memprof report functions";
  return "memprof report findings --threshold 1";
}

static void summarize_end(struct summary *summary) {
  const struct profile *profile = summary->profile;
  const char *folder = profile_get_fact(profile, "folder");
  summarize_omissions(summary);
  text_add(&summary->words, folder);
  if (*folder)
    write_whole(summary, "Output");
  if (profile_cache_count(profile) && !profile_ran(profile, "causes") &&
      !profile_verdict_count(profile)) {
    text_add(&summary->words,
             "MEMPROF_ANALYSES=explain says which data misses, why and what to do");
  } else {
    text_format(&summary->words, "%s%s", next_command(summary), *folder ? " " : "");
    if (*folder)
      text_add_shell_word(&summary->words, folder);
  }
  write_whole(summary, "Next");
}

static void add_lines(struct text *out, const struct text *part, size_t count) {
  const char *start = text_string(part), *end = start;
  for (const char *newline; count && (newline = strchr(end, '\n')); count--)
    end = newline + 1;
  text_append(out, start, (size_t)(end - start));
}

static size_t count_lines(const struct text *text) {
  size_t count = 0;
  for (const char *at = text_string(text); *at; at++)
    count += *at == '\n';
  return count;
}

/* How much of each part is shown. */
struct cut {
  size_t findings_in_full, lines, verdicts, dependences;
  size_t has_objects;
};

static void join(struct text *out, const struct text parts[PART_COUNT],
                 const struct line_list *lines, struct cut cut) {
  size_t lines_end = lines->ends[min_u64(cut.lines, lines->count)];
  text_clear(out);
  text_format(out, "%s\n", text_string(&parts[HEAD]));
  if (text_size(&parts[FINDINGS]))
    text_format(out, "%s\n", text_string(&parts[FINDINGS]));
  text_append(out, text_string(&parts[LINES]), lines_end);
  text_add(out, lines_end ? "\n" : "");
  text_add(out, text_string(&parts[MEMORY]));
  text_add(out, cut.has_objects ? text_string(&parts[OBJECTS]) : "");
  add_lines(out, &parts[VERDICTS], 1 + cut.verdicts);
  add_lines(out, &parts[DEPENDENCES], 1 + cut.dependences);
  text_add(out, text_string(&parts[TAIL]));
}

static void fit_screen(struct text *screen, struct text parts[PART_COUNT],
                       const struct line_list *lines, const struct profile *profile) {
  bool has_findings = profile_finding_count(profile), explains = profile_ran(profile, "causes");
  size_t room = explains ? LINES_WITH_EXPLANATIONS : SCREEN_LINES, fewest = has_findings ? 0 : 2;
  struct cut cut = {MOST_FINDINGS, LONGEST_LIST, LONGEST_LIST, LONGEST_LIST, !has_findings};
  /* What gives way, in order, and how far. Loops never crowd out the three hottest lines. */
  const struct {
    size_t *amount, least;
  } steps[] = {{&cut.dependences, 2},
               {&cut.verdicts, 3},
               {&cut.lines, 3},
               {&cut.dependences, 1},
               {&cut.verdicts, fewest},
               {&cut.has_objects, 0},
               {&cut.lines, has_findings ? 1 : 3},
               {&cut.findings_in_full, 1}};
  for (size_t step = 0;;) {
    text_clear(&parts[FINDINGS]);
    write_findings(&parts[FINDINGS], profile, cut.findings_in_full);
    join(screen, parts, lines, cut);
    while (step < COUNT_OF(steps) && *steps[step].amount <= steps[step].least)
      step++;
    if (count_lines(screen) <= room || step == COUNT_OF(steps))
      return;
    --*steps[step].amount;
  }
}

void write_summary(struct text *out, const struct profile *profile) {
  static const struct {
    enum part part;
    void (*write)(struct summary *summary);
  } sections[] = {{HEAD, summarize_run},          {HEAD, summarize_caches},
                  {MEMORY, summarize_memory},     {OBJECTS, summarize_objects},
                  {VERDICTS, summarize_verdicts}, {DEPENDENCES, summarize_dependences},
                  {TAIL, summarize_end}};
  struct text parts[PART_COUNT] = {0}, screen = {0};
  struct summary summary = {.out = &parts[LINES],
                            .profile = profile,
                            .totals = profile_totals(profile),
                            .cycles = estimate_cycles(profile)};
  struct line_list lines;
  summarize_lines(&summary, &lines);
  for (size_t index = 0; index < COUNT_OF(sections); index++) {
    summary.out = &parts[sections[index].part];
    sections[index].write(&summary);
  }
  fit_screen(&screen, parts, &lines, profile);
  text_add(out, text_string(&screen));
  out->truncated |= screen.truncated || summary.words.truncated;
  for (int part = 0; part < PART_COUNT; part++) {
    out->truncated |= parts[part].truncated;
    text_release(&parts[part]);
  }
  text_release(&screen);
  text_release(&summary.words);
}
