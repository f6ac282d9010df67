/* Run by the build: writes memprof.1 and a page for each subcommand into the current folder, from
 * the same descriptions as --help. */
#include "cli/commands/commands.h"
#include "cli/output.h"

#include <stdlib.h>

/* As a line of running text. Backquotes mark what is typed. */
static void print_roff(const char *text) {
  bool typed = false;
  fputs("\\&", stdout);
  for (; *text; text++) {
    if (*text == '`')
      fputs((typed = !typed) ? "\\fB" : "\\fR", stdout);
    else if (*text == '-' || *text == '\\')
      fputs(*text == '-' ? "\\-" : "\\e", stdout);
    else
      putchar(*text);
  }
  putchar('\n');
}

static void print_entry(const char *name, const char *help) {
  fputs(".TP\n.B\n", stdout);
  print_roff(name);
  print_roff(help);
}

static void begin_page(const char *name, const char *brief) {
  char *file = format_string("%s.1", name);
  finish_output();
  redirect_output(file);
  printf(".TH %s 1 \"\" \"memprof " MEMPROF_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
         ".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n",
         name, name, brief);
}

static void write_command_page(const struct command *command) {
  char *name = format_string("memprof-%s", command->name);
  begin_page(name, command->brief);
  free(name);
  printf(".B memprof %s\n[OPTION]...\n", command->name);
  print_roff(command->operands);
  puts(".SH DESCRIPTION");
  print_roff(command->description);
  if (command->topics) {
    printf(".SS %s\n", command->topic_heading);
    command->topics(print_entry);
  }
  puts(".SH OPTIONS");
  list_flags(command, print_entry);
  puts(".SH EXAMPLE\n.EX");
  print_roff(command->example);
  puts(".EE\n.SH SEE ALSO\n.BR memprof (1)");
}

static void write_main_page(void) {
  begin_page("memprof", "a memory profiler for C, C++, Fortran and Rust");
  puts(".B memprof\nCOMMAND [OPTION]... [ARGUMENT]...\n.SH DESCRIPTION");
  print_roff("A program that is compiled with `memprof-cc`, `memprof-c++` or `clang "
             "-fpass-plugin=memprof.so` measures its own cache misses, footprint and dependences, "
             "and leaves a profile in a folder. `memprof` runs such programs and reads their "
             "profiles. It is unrelated to clang's `-fmemory-profile`.");
  puts(".SH COMMANDS");
  for (const struct command *const *command = commands; *command; command++)
    print_entry((*command)->name, (*command)->brief);
  puts(".SH OPTIONS");
  print_entry("--help", "List the commands, or behind a command describe it.");
  print_entry("--version", "Print the version.");
  puts(".SH ENVIRONMENT");
  print_entry("MEMPROF_*", "The runtime's settings; see `memprof-run`(1).");
  print_entry("NO_COLOR", "Unless it is empty, output is not coloured.");
  puts(".SH EXIT STATUS");
  print_roff("0 on success, 1 if `diff` finds growth beyond its threshold, and 2 on any error. "
             "`run` ends as its program does.");
  puts(".SH SEE ALSO");
  for (const struct command *const *command = commands; *command; command++)
    printf(".BR memprof\\-%s (1)%s\n", (*command)->name, command[1] ? "," : "");
}

int main(void) {
  write_main_page();
  for (const struct command *const *command = commands; *command; command++)
    write_command_page(*command);
  finish_output();
  return EXIT_SUCCESS;
}
