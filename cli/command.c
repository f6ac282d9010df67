#include "cli/command.h"

#include "cli/output.h"
#include "report/layout.h"
#include "settings/names.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FLAG_COLOUR = 2 * LONG_ONLY, MOST_FLAGS = 96, HELP_COLUMN = 28 };

static const struct flag common_flags[] = {
    {"color", FLAG_COLOUR, "WHEN",
     "auto (on a terminal, unless NO_COLOR is set), always or never."},
    {"help", 'h', NULL, "Show this help."},
    {0},
};

static char *flag_synopsis(const struct flag *flag) {
  const char letter[] = {'-', (char)flag->key, ',', ' ', '\0'};
  bool optional = flag->value && *flag->value == '[';
  return format_string("%s--%s%s%s", flag->key < LONG_ONLY ? letter : "", flag->name,
                       flag->value && !optional ? "=" : "", flag->value ? flag->value : "");
}

static void print_topic(const char *name, const char *help) {
  struct text out = {0};
  bool fits = strlen(name) + 4 <= HELP_COLUMN;
  if (!fits)
    printf("  %s\n", name);
  char *label = format_string("  %-*s", HELP_COLUMN - 2, fits ? name : "");
  layout_paragraph(&out, label, help);
  print_text(&out);
  free(label);
}

static void print_flags(const struct flag *flag, topic_printer *print) {
  for (; flag->name; flag++) {
    char *synopsis = flag_synopsis(flag);
    print(synopsis, flag->help);
    free(synopsis);
  }
}

void list_flags(const struct command *command, topic_printer *print) {
  print_flags(command->flags(), print);
  print_flags(common_flags, print);
}

static void print_help(const struct command *command) {
  struct text description = {0};
  printf("Usage: memprof %s [OPTION]... %s\n\n", command->name, command->operands);
  layout_paragraph(&description, "", command->description);
  print_text(&description);
  if (command->topics) {
    printf("\n%s:\n", command->topic_heading);
    command->topics(print_topic);
  }
  printf("\nOptions:\n");
  list_flags(command, print_topic);
  printf("\nExample:\n  %s\n", command->example);
}

struct getopt_tables {
  struct option options[MOST_FLAGS + 1];
  char letters[3 * MOST_FLAGS];
  size_t count;
};

static void add_flags(struct getopt_tables *tables, const struct flag *flag) {
  for (; flag->name && tables->count < MOST_FLAGS; flag++) {
    int argument = no_argument;
    if (flag->value)
      argument = *flag->value == '[' ? optional_argument : required_argument;
    tables->options[tables->count++] = (struct option){flag->name, argument, NULL, flag->key};
    if (flag->key < LONG_ONLY)
      sprintf(tables->letters + strlen(tables->letters), "%c%s", flag->key, flag->value ? ":" : "");
  }
}

int next_flag(const struct command *command, int argc, char **argv) {
  struct getopt_tables tables = {.letters = {command->flags_come_first ? '+' : '\0'}};
  add_flags(&tables, command->flags());
  add_flags(&tables, common_flags);
  argv[0] = "memprof"; /* getopt's own messages start with it */
  for (;;) {
    int key = getopt_long(argc, argv, tables.letters, tables.options, NULL);
    if (key == '?')
      fail("see `memprof %s --help`", command->name);
    if (key == 'h') {
      print_help(command);
      finish_output();
      exit(EXIT_SUCCESS);
    }
    if (key != FLAG_COLOUR)
      return key;
    set_colour(choose("--color", optarg, (const char *[]){"auto", "always", "never", NULL}));
  }
}

void expect_operands(const struct command *command, int argc, char **argv, int least, int most) {
  if (argc - optind < least)
    fail("too few arguments; usage: memprof %s %s", command->name, command->operands);
  if (argc - optind > most)
    fail("unexpected \"%s\"; usage: memprof %s %s", argv[optind + most], command->name,
         command->operands);
}

int choose(const char *what, const char *value, const char *const *choices) {
  struct text known = {0};
  for (int index = 0; choices[index]; index++)
    if (slice_is(slice_of(value), choices[index]))
      return index;
  for (int index = 0; choices[index]; index++) {
    if (index)
      text_add(&known, choices[index + 1] ? ", " : " or ");
    text_add(&known, choices[index]);
  }
  fail("%s is \"%s\", but must be %s", what, value, text_string(&known));
}

uint64_t parse_count(const char *what, const char *value) {
  uint64_t count;
  if (!slice_to_decimal(slice_of(value), &count))
    fail("%s is \"%s\", but must be a whole number", what, value);
  return count;
}

double parse_percent(const char *what, const char *value) {
  char *end;
  double percent = strtod(value, &end);
  if (end == value || end[strspn(end, " %")] || !isfinite(percent) || percent < 0)
    fail("%s is \"%s\", but must be a percentage, such as 2 or 0.5%%", what, value);
  return percent;
}

char *next_name(struct slice *list, char separator) {
  struct slice item;
  return slice_split(list, separator, &item) ? must(strndup(item.begin, slice_size(item))) : NULL;
}

static int fold(char letter) { return letter == '-' ? '_' : to_lower(letter); }

bool same_name(const char *a, const char *b) {
  for (; *a && fold(*a) == fold(*b); a++)
    b++;
  return !*a && !*b;
}
