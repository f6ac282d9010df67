#include "cli/commands/commands.h"

const struct command *const commands[] = {&run_command,    &report_command, &annotate_command,
                                          &html_command,   &diff_command,   &merge_command,
                                          &export_command, &cpu_command,    NULL};
