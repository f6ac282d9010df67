/* The subcommands of memprof. */
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include "cli/command.h"

extern const struct command run_command, report_command, annotate_command, html_command,
    diff_command, merge_command, export_command, cpu_command;
/* Ends with NULL. */
extern const struct command *const commands[];

#endif
