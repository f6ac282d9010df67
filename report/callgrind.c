/* callgrind.out. Costs are grouped by compiled function; code inlined from another file is
 * introduced by fi=. A name is spelled out at its first use, and known by number afterwards. */
#include "profile/queries.h"
#include "profile/schema.h"
#include "report/cost_model.h"
#include "report/figures.h"
#include "report/files.h"
#include "report/layout.h"

#include <inttypes.h>
#include <string.h>

/* KCachegrind looks for "events:" in the first 2047 bytes, so the command must be short. */
enum { COMMAND_COLUMNS = 160 };

/* Each kind of name is numbered on its own. */
enum name_kind { NAME_OBJECT = 1, NAME_FILE = 2, NAME_FUNCTION = 4 };

struct writer {
  struct text *out;
  const struct profile *profile;
  uint8_t *spelled; /* for each string, the kinds of name that it has been spelled out as */
  string_id file;   /* that of the last cost line */
};

/* The rows of a table, chained by the function that their place is in. */
struct chains {
  uint32_t *first, *next;
};

static void write_number(struct text *out, uint64_t number) {
  char digits[MOST_DIGITS];
  text_append(out, digits, (size_t)(put_decimal(digits, number) - digits));
}

static void write_name(struct writer *writer, const char *key, enum name_kind kind,
                       string_id name) {
  text_add(writer->out, key);
  text_add(writer->out, "=(");
  write_number(writer->out, name + 1);
  if (writer->spelled[name] & kind) {
    text_add(writer->out, ")\n");
    return;
  }
  writer->spelled[name] |= kind;
  text_add(writer->out, ") ");
  layout_printable(writer->out, name ? profile_string(writer->profile, name) : "???");
  text_add(writer->out, "\n");
}

void write_cost_line(struct text *out, uint64_t measured, const struct costs *costs) {
  char line[COST_COUNT * (MOST_DIGITS + 1) + 1], *at = line;
  for (; measured; measured &= measured - 1) {
    *at++ = ' ';
    at = put_decimal(at, costs->of[__builtin_ctzll(measured)]);
  }
  *at++ = '\n';
  text_append(out, line, (size_t)(at - line));
}

static void enter_file(struct writer *writer, string_id file, string_id home) {
  if (file != writer->file)
    write_name(writer, file == home ? "fe" : "fi", NAME_FILE, file);
  writer->file = file;
}

static void write_costs(struct writer *writer, row_id place, const struct costs *costs) {
  write_number(writer->out, profile_place(writer->profile, place)->line);
  write_cost_line(writer->out, writer->profile->measured, costs);
}

static void write_call(struct writer *writer, const struct call_row *call, string_id image) {
  const struct function_row *callee = profile_function(writer->profile, call->callee);
  if (callee->image != image)
    write_name(writer, "cob", NAME_OBJECT, callee->image);
  if (callee->file != writer->file)
    write_name(writer, "cfi", NAME_FILE, callee->file);
  write_name(writer, "cfn", NAME_FUNCTION, callee->name);
  /* A call that began before counting did has costs but no count, and readers refuse calls=0. */
  text_add(writer->out, "calls=");
  write_number(writer->out, max_u64(call->count, 1));
  text_add(writer->out, " ");
  write_number(writer->out, callee->line);
  text_add(writer->out, "\n");
  write_costs(writer, call->place, &call->inclusive);
}

static void write_function(struct writer *writer, row_id id, struct chains lines,
                           struct chains calls) {
  const struct profile *profile = writer->profile;
  const struct function_row function = *profile_function(profile, id);
  text_add(writer->out, "\n");
  write_name(writer, "ob", NAME_OBJECT, function.image);
  write_name(writer, "fl", NAME_FILE, function.file);
  write_name(writer, "fn", NAME_FUNCTION, function.name);
  writer->file = function.file;
  for (row_id row = lines.first[id]; row; row = lines.next[row]) {
    const struct line_row *line = profile_line(profile, row);
    enter_file(writer, profile_place(profile, line->place)->file, function.file);
    write_costs(writer, line->place, &line->self);
  }
  for (row_id row = calls.first[id]; row; row = calls.next[row]) {
    const struct call_row *call = profile_call(profile, row);
    if (!call->count && !call->inclusive.of[COST_IR])
      continue;
    enter_file(writer, profile_place(profile, call->place)->file, function.file);
    write_call(writer, call, function.image);
  }
}

_Static_assert(offsetof(struct line_row, place) == 0 && offsetof(struct call_row, place) == 0,
               "chain_rows takes a row's first word for its place");

static struct chains chain_rows(const struct profile *profile, enum table_id table,
                                struct arena *arena) {
  size_t functions = profile_function_count(profile) + 1, rows = profile_count(profile, table);
  uint32_t *indices = arena_allocate(arena, (functions + rows + 1) * sizeof *indices);
  if (!indices)
    return (struct chains){0};
  struct chains chains = {indices, indices + functions};
  for (row_id id = rows; id > 0; id--) {
    row_id function = profile_place(profile, *profile_words(profile, table, id))->function;
    chains.next[id] = chains.first[function];
    chains.first[function] = (uint32_t)id;
  }
  return chains;
}

void write_descriptions(struct text *out, const struct profile *profile) {
  text_add(out, "desc: View: ");
  layout_printable(out, profile_get_fact(profile, "view"));
  text_add(out, "\n");
  for (row_id id = 1; id <= profile_cache_count(profile); id++) {
    const struct cache_row *cache = profile_cache(profile, id);
    text_add(out, "desc: ");
    layout_printable(out, profile_string(profile, cache->level));
    text_format(out, " cache: %" PRIu64 " B, %" PRIu64 " B, %" PRIu64 "-way associative\n",
                cache->size, cache->line, cache->ways);
  }
  if (estimated_costs(profile)) {
    text_add(out, "desc: Estimated from a sample:");
    for (uint64_t rest = estimated_costs(profile); rest; rest &= rest - 1)
      text_format(out, " %s", cost_names[__builtin_ctzll(rest)]);
    text_add(out, "\n");
  }
  const char *command = profile_get_fact(profile, "command");
  text_add(out, "cmd: ");
  layout_fit(out, *command ? command : "???", COMMAND_COLUMNS);
  text_add(out, "\n");
}

void write_event_names(struct text *out, const struct profile *profile) {
  text_add(out, "events:");
  for (int cost = 0; cost < COST_COUNT; cost++)
    if (profile_measures(profile, cost))
      text_format(out, " %s", cost_names[cost]);
  text_add(out, "\n");
}

/* KCachegrind's own estimate takes L2 for the last level, and charges a miss there 100 cycles. */
static void write_cycle_estimate(struct text *out, const struct profile *profile) {
  if (profile_measures(profile, COST_D2MR) && profile_measures(profile, COST_DLMR))
    text_format(out,
                "event: CEst = Ir + 10 Bm + 10 L1m + 20 Ge + %d L2m + 100 LLm : Cycle Estimation\n",
                MIDDLE_LEVEL_CYCLES);
}

static void write_header(struct text *out, const struct profile *profile) {
  text_add(out, "# callgrind format\nversion: 1\ncreator: memprof-" MEMPROF_VERSION "\n");
  const char *pid = profile_get_fact(profile, "pid");
  if (*pid && !pid[strspn(pid, "0123456789")])
    text_format(out, "pid: %s\n", pid);
  write_descriptions(out, profile);
  text_add(out, "positions: line\n");
  for (int cost = 0; cost < COST_COUNT; cost++)
    if (profile_measures(profile, cost))
      text_format(out, "event: %s : %s\n", cost_names[cost], cost_meanings[cost]);
  write_cycle_estimate(out, profile);
  write_event_names(out, profile);
  struct costs totals = profile_totals(profile);
  text_add(out, "summary:");
  write_cost_line(out, profile->measured, &totals);
}

void write_callgrind(struct text *out, const struct profile *profile) {
  struct arena arena = {0};
  struct writer writer = {out, profile, arena_allocate(&arena, profile->strings.rows.count + 1), 0};
  struct chains lines = chain_rows(profile, TABLE_lines, &arena);
  struct chains calls = chain_rows(profile, TABLE_calls, &arena);
  if (writer.spelled && lines.first && calls.first) {
    write_header(out, profile);
    for (row_id id = 0; id <= profile_function_count(profile); id++)
      if (lines.first[id] || calls.first[id])
        write_function(&writer, id, lines, calls);
  } else {
    out->truncated = true;
  }
  arena_release(&arena);
}
