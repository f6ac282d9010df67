/* A subcommand, described once: its parser, its help and its man page all come from here. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "settings/slice.h"

/* A flag whose key is a letter also has that short form. Other keys count up from LONG_ONLY. */
enum { LONG_ONLY = 256, NO_MORE_FLAGS = -1 };

struct flag {
  const char *name;
  int key;
  const char *value; /* what help calls it, or NULL if there is none; optional if in brackets */
  const char *help;
};

/* Takes one entry of a list in the help. */
typedef void topic_printer(const char *name, const char *help);

struct command {
  const char *name, *operands, *brief, *description;
  const struct flag *(*flags)(void); /* ends with a null name */
  const char *topic_heading;
  void (*topics)(topic_printer *print);
  const char *example;
  bool flags_come_first; /* the first operand ends them */
  int (*run)(int argc, char **argv);
};

/* Like getopt_long, with optarg and optind, but it answers the common flags and refuses unknown
 * ones itself. */
int next_flag(const struct command *command, int argc, char **argv);
/* Each as "-o, --output=PATH", with those that every command has. */
void list_flags(const struct command *command, topic_printer *print);

/* Fails unless there are this many operands behind optind. */
void expect_operands(const struct command *command, int argc, char **argv, int least, int most);

/* These read a value, or fail in words that name `what` it is for. `choices` ends with NULL. */
int choose(const char *what, const char *value, const char *const *choices);
uint64_t parse_count(const char *what, const char *value);
double parse_percent(const char *what, const char *value);

/* Takes the next item from a list, for free(); NULL at its end. */
char *next_name(struct slice *list, char separator);
/* Whether two names are equal but for letter case, and '-' for '_'. */
bool same_name(const char *a, const char *b);

#endif
