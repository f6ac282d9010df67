/* Rows for people. Cells are formatted twice: once to measure the columns, and once to print. */
#include "cli/print.h"

#include "cli/output.h"
#include "report/figures.h"
#include "report/layout.h"
#include "support/paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_COLUMNS = 56, DEEPEST_INDENT = 32 };

struct layout {
  size_t width; /* 0 if the column is left out */
  bool is_number;
};

static void add_position(struct text *cell, const json_t *position, enum show as) {
  if (get_count(position, "line")) {
    layout_printable(cell, base_name(get_string(position, "file")));
    text_format(cell, ":%" PRIu64, get_count(position, "line"));
    if (as == AS_SITE)
      text_format(cell, ":%" PRIu64, get_count(position, "column"));
  }
}

static void add_integer(struct text *cell, json_int_t value, enum show as) {
  uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
  if (as == AS_ADDRESS) {
    text_format(cell, "0x%" PRIx64, (uint64_t)value);
    return;
  }
  if (value < 0 || (value > 0 && as == AS_CHANGE))
    text_add(cell, value < 0 ? "-" : "+");
  text_add(cell, (as == AS_BYTES ? figure_bytes(size) : figure_count(size)).text);
}

static void add_real(struct text *cell, double value, enum show as) {
  char digits[64];
  if (as == AS_PERCENT || as == AS_CHANGE)
    snprintf(digits, sizeof digits, as == AS_CHANGE && value ? "%+.1f%%" : "%.1f%%", 100 * value);
  else if (as != AS_BYTES && value < 1000)
    snprintf(digits, sizeof digits, value < 10 ? "%.2f" : "%.1f", value);
  else
    *digits = '\0';
  if (*digits)
    text_add(cell, digits);
  else
    add_integer(cell, value < (double)INT64_MAX ? (json_int_t)(value + 0.5) : INT64_MAX, as);
}

static void add_value(struct text *cell, const json_t *value, enum show as) {
  if (json_is_integer(value)) {
    add_integer(cell, json_integer_value(value), as);
  } else if (json_is_real(value)) {
    add_real(cell, json_real_value(value), as);
  } else if (json_is_true(value)) {
    text_add(cell, "yes");
  } else if (json_is_string(value)) {
    layout_name(cell, json_string_value(value), as == AS_NAME ? NAME_COLUMNS : SIZE_MAX);
  } else if (json_is_array(value)) {
    for (size_t index = 0; index < json_array_size(value); index++) {
      text_add(cell, index ? ", " : "");
      add_value(cell, json_array_get(value, index), as);
    }
  } else if (json_object_get(value, DESCRIPTION)) {
    layout_printable(cell, get_string(value, DESCRIPTION));
  } else if (json_is_object(value)) {
    add_position(cell, value, as);
    add_value(cell, json_object_get(value, "function"), AS_NAME);
    add_value(cell, json_object_get(value, "name"), AS_NAME);
  }
}

bool shows_own_position(const struct shown *column) {
  return (column->as == AS_WHERE || column->as == AS_SITE) && strcmp(column->key, "file") == 0;
}

static void format_cell(struct text *cell, const json_t *row, const struct shown *column) {
  text_clear(cell);
  uint64_t depth = column->as == AS_NAME ? get_count(row, "depth") : 0;
  layout_spaces(cell, 2 * min_u64(depth, DEEPEST_INDENT));
  if (depth > DEEPEST_INDENT)
    text_format(cell, "[%" PRIu64 "] ", depth);
  if (shows_own_position(column))
    add_position(cell, row, column->as);
  else
    add_value(cell, json_object_get(row, column->key), column->as);
}

static const char *heading_of(const struct shown *column) {
  return column->heading ? column->heading : column->key;
}

static struct layout measure_column(const json_t *rows, const struct shown *column,
                                    struct text *cell) {
  struct layout layout = {0};
  for (size_t index = 0; index < json_array_size(rows) && column->as != AS_DETAIL; index++) {
    const json_t *row = json_array_get(rows, index);
    format_cell(cell, row, column);
    layout.width = max_u64(layout.width, columns_of(text_string(cell)));
    layout.is_number |= json_is_number(json_object_get(row, column->key));
  }
  if (layout.width)
    layout.width = max_u64(layout.width, strlen(heading_of(column)));
  return layout;
}

static enum style cell_style(const char *cell, enum show as) {
  if (as == AS_CHANGE && (*cell == '+' || *cell == '-'))
    return *cell == '+' ? STYLE_RED : STYLE_GREEN;
  if (as == AS_VERDICT && strstr(cell, "parallel"))
    return STYLE_GREEN;
  if (as == AS_VERDICT)
    return strcmp(cell, "serial") == 0 ? STYLE_RED : STYLE_YELLOW;
  return STYLE_PLAIN;
}

/* The headings if `row` is NULL. Spaces wait for a cell to follow them, so no line ends in any. */
static void print_line(const json_t *row, const struct shown *columns, const struct layout *layouts,
                       struct text *cell) {
  size_t spaces = 0;
  for (; columns->key; columns++, layouts++) {
    if (!layouts->width)
      continue;
    format_cell(cell, row, columns);
    const char *text = row ? text_string(cell) : heading_of(columns);
    size_t padding = layouts->width - columns_of(text);
    enum style look = row ? cell_style(text, columns->as) : STYLE_BOLD;
    spaces += layouts->is_number ? padding : 0;
    if (*text) {
      printf("%*s%s%s%s", (int)spaces, "", look ? style(look) : "", text,
             look ? style(STYLE_PLAIN) : "");
      spaces = 0;
    }
    spaces += 2 + (layouts->is_number ? 0 : padding);
  }
  putchar('\n');
}

static void print_details(const json_t *row, const struct shown *column, struct text *cell) {
  const json_t *value = json_object_get(row, column->key);
  for (size_t index = 0; index < (json_is_array(value) ? json_array_size(value) : 1); index++) {
    text_clear(cell);
    add_value(cell, json_is_array(value) ? json_array_get(value, index) : value, AS_VALUE);
    if (text_size(cell))
      printf("    %s%s%s%s\n", style(STYLE_DIM), heading_of(column), text_string(cell),
             style(STYLE_PLAIN));
  }
}

void print_table(const json_t *rows, const struct shown *columns) {
  size_t count = 0;
  while (columns[count].key)
    count++;
  struct layout *layouts = allocate(count, sizeof *layouts);
  struct text cell = {0};
  for (size_t index = 0; index < count; index++)
    layouts[index] = measure_column(rows, &columns[index], &cell);
  print_line(NULL, columns, layouts, &cell);
  for (size_t index = 0; index < json_array_size(rows); index++) {
    print_line(json_array_get(rows, index), columns, layouts, &cell);
    for (const struct shown *column = columns; column->key; column++)
      if (column->as == AS_DETAIL)
        print_details(json_array_get(rows, index), column, &cell);
  }
  text_release(&cell);
  free(layouts);
}

static void print_escaped(const char *text) {
  for (; *text; text++)
    printf(strchr("\\`*_~[]<>|&#@$!", *text) ? "\\%c" : "%c", *text);
}

void print_markdown(const json_t *rows, const struct shown *columns) {
  enum { HEADING, RULE, FIRST_ROW };
  struct text cell = {0};
  uint64_t shown = 0, numbers = 0; /* a bit for each column */
  for (unsigned index = 0; columns[index].key; index++) {
    struct layout layout = measure_column(rows, &columns[index], &cell);
    shown |= (uint64_t)(layout.width > 0) << index;
    numbers |= (uint64_t)layout.is_number << index;
  }
  for (size_t line = HEADING; line < FIRST_ROW + json_array_size(rows); line++) {
    for (uint64_t rest = shown; rest; rest &= rest - 1) {
      const struct shown *column = &columns[__builtin_ctzll(rest)];
      fputs("| ", stdout);
      if (line == HEADING) {
        print_escaped(heading_of(column));
      } else if (line == RULE) {
        fputs(numbers & rest & -rest ? "--:" : "---", stdout);
      } else {
        format_cell(&cell, json_array_get(rows, line - FIRST_ROW), column);
        print_escaped(text_string(&cell));
      }
      putchar(' ');
    }
    puts("|");
  }
  text_release(&cell);
}

void print_left_out(size_t count) {
  if (count)
    printf("%zu more; --top 0 shows all.\n", count);
}
