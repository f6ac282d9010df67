/* The summary: one screen. Each part is written on its own, at its greatest length. The lists, and
 * then the later findings, are cut until the whole fits. */
#include "report/summary.h"

#include "report/files.h"
#include "support/paths.h"

#include <inttypes.h>
#include <string.h>

enum { SCREEN_LINES = 25, MOST_FINDINGS = 3, NAME_COLUMNS = 40 };
/* Findings are worth running over for. */
enum { LINES_WITH_FINDINGS = 30 };

enum part { HEAD, LINES, FINDINGS, OBJECTS, VERDICTS, DEPENDENCES, TAIL, PART_COUNT };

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

static const char *next_step(const struct profile *profile) {
  if (!profile_ran(profile, "causes"))
    return "MEMPROF_ANALYSES=all says which data misses, why, and what to change";
  return profile_finding_count(profile) ? "" : "no findings; `memprof report --help` lists tables";
}

static void summarize_end(struct summary *summary) {
  summarize_omissions(summary);
  if (profile_cache_count(summary->profile))
    text_add(&summary->words, next_step(summary->profile));
  summary_paragraph(summary, "Next");
  /* Unbroken however long it is, so that it can be copied. */
  const char *folder = profile_get_fact(summary->profile, "folder");
  if (*folder) {
    text_format(summary->out, "%-*s", LABEL_COLUMNS, "Output");
    layout_printable(summary->out, folder);
    text_add(summary->out, "\n");
  }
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

/* Findings say more than the costliest lines and objects do, and take their place. */
static void join(struct text *out, const struct text parts[PART_COUNT], size_t items) {
  bool has_findings = text_size(&parts[FINDINGS]);
  const struct text *middle = &parts[has_findings ? FINDINGS : LINES];
  text_clear(out);
  text_add(out, text_string(&parts[HEAD]));
  text_add(out, text_size(middle) ? "\n" : "");
  add_lines(out, middle, has_findings ? SIZE_MAX : 1 + items);
  text_add(out, "\n");
  text_add(out, has_findings ? "" : text_string(&parts[OBJECTS]));
  add_lines(out, &parts[VERDICTS], 1 + items);
  add_lines(out, &parts[DEPENDENCES], 1 + max_u64(items, 1));
  text_add(out, text_string(&parts[TAIL]));
}

static void fit_screen(struct text *screen, struct text parts[PART_COUNT],
                       const struct profile *profile) {
  size_t items = LONGEST_LIST, fewest_items = profile_finding_count(profile) ? 0 : 2;
  for (size_t in_full = MOST_FINDINGS;;) {
    text_clear(&parts[FINDINGS]);
    write_findings(&parts[FINDINGS], profile, in_full);
    join(screen, parts, items);
    if (count_lines(screen) > SCREEN_LINES && items > fewest_items)
      items--;
    else if (count_lines(screen) > LINES_WITH_FINDINGS && in_full > 1)
      in_full--;
    else
      return;
  }
}

void write_summary(struct text *out, const struct profile *profile) {
  static const struct {
    enum part part;
    void (*write)(struct summary *summary);
  } sections[] = {{HEAD, summarize_run},          {HEAD, summarize_caches},
                  {LINES, summarize_lines},       {OBJECTS, summarize_objects},
                  {VERDICTS, summarize_verdicts}, {DEPENDENCES, summarize_dependences},
                  {TAIL, summarize_end}};
  struct text parts[PART_COUNT] = {0}, screen = {0};
  struct summary summary = {.profile = profile, .totals = profile_totals(profile)};
  for (size_t index = 0; index < COUNT_OF(sections); index++) {
    summary.out = &parts[sections[index].part];
    sections[index].write(&summary);
  }
  fit_screen(&screen, parts, profile);
  text_add(out, text_string(&screen));
  out->truncated |= screen.truncated || summary.words.truncated;
  for (int part = 0; part < PART_COUNT; part++) {
    out->truncated |= parts[part].truncated;
    text_release(&parts[part]);
  }
  text_release(&screen);
  text_release(&summary.words);
}
