/* profile.json, as docs/format.md describes it. A row is put together on the stack and appended
 * whole, because a profile has millions of numbers. */
#include "profile/schema.h"
#include "report/figures.h"
#include "report/files.h"
#include "report/layout.h"

static bool is_utf8(const char *string) {
  for (size_t length; (length = utf8_length(string));)
    string += length;
  return !*string;
}

/* A JSON string cannot hold arbitrary bytes, so those that are not UTF-8 are listed. */
static void write_bytes(struct text *out, const char *string) {
  for (const char *at = string; *at; at++)
    text_format(out, "%c%u", at == string ? '[' : ',', (unsigned char)*at);
  text_add(out, "]");
}

static void write_string(struct text *out, const char *string) {
  if (!is_utf8(string)) {
    write_bytes(out, string);
    return;
  }
  text_add(out, "\"");
  for (const char *at = string; *at; at++) {
    if ((unsigned char)*at < ' ' || *at == '"' || *at == '\\') {
      text_append(out, string, (size_t)(at - string));
      text_format(out, "\\u%04x", (unsigned char)*at);
      string = at + 1;
    }
  }
  text_add(out, string);
  text_add(out, "\"");
}

/* Signed, because most JSON readers stop at 2^63. */
static char *put_word(char *at, uint64_t word) {
  if ((int64_t)word >= 0)
    return put_decimal(at, word);
  *at++ = '-';
  return put_decimal(at, -word);
}

static char *put_costs(char *at, uint64_t measured, const uint64_t *costs) {
  *at++ = '[';
  char *end = at; /* behind the last cost that is not 0 */
  for (; measured; measured &= measured - 1) {
    uint64_t count = costs[__builtin_ctzll(measured)];
    at = put_word(at, count);
    if (count)
      end = at;
    *at++ = ',';
  }
  *end++ = ']';
  return end;
}

static void write_row(struct text *out, const struct profile *profile, enum table_id table,
                      row_id id) {
  const struct schema *schema = &schemas[table];
  const uint64_t *word = profile_words(profile, table, id);
  char line[(MOST_ROW_WORDS + 1) * (MOST_DIGITS + 2)], *at = line;
  if (id > 1)
    *at++ = ',';
  *at++ = '\n';
  for (const struct column *column = schema->columns; column < schema->end;
       word += column_words(column++)) {
    *at++ = column == schema->columns ? '[' : ',';
    at =
        column->type == COLUMN_COSTS ? put_costs(at, profile->measured, word) : put_word(at, *word);
  }
  *at++ = ']';
  text_append(out, line, (size_t)(at - line));
}

static void write_table(struct text *out, const struct profile *profile, enum table_id table) {
  const struct schema *schema = &schemas[table];
  text_format(out, "\"%s\":{\"columns\":", schema->name);
  for (const struct column *column = schema->columns; column < schema->end; column++)
    text_format(out, "%c\"%s\"", column == schema->columns ? '[' : ',', column->name);
  text_add(out, "],\"rows\":[");
  for (row_id id = 1; id <= profile_count(profile, table); id++)
    write_row(out, profile, table, id);
  text_add(out, "]}");
}

void write_profile_json(struct text *out, const struct profile *profile) {
  text_format(out, "{\"format\":\"memprof\",\"version\":%d,\"truncated\":%s,\n\"events\":[",
              profile->older_version ? profile->older_version : PROFILE_FORMAT_VERSION,
              profile->truncated ? "true" : "false");
  const char *separator = "";
  for (int cost = 0; cost < COST_COUNT; cost++) {
    if (profile_measures(profile, cost)) {
      text_format(out, "%s\"%s\"", separator, cost_names[cost]);
      separator = ",";
    }
  }
  text_add(out, "],\n\"strings\":[\"\"");
  for (string_id id = 1; id <= profile->strings.rows.count; id++) {
    text_add(out, ",\n");
    write_string(out, profile_string(profile, id));
  }
  text_add(out, "],\n\"tables\":{");
  separator = "\n";
  for (int table = 0; table < TABLE_COUNT; table++) {
    if (profile_count(profile, table)) {
      text_add(out, separator);
      write_table(out, profile, table);
      separator = ",\n";
    }
  }
  text_add(out, "}}\n");
}
