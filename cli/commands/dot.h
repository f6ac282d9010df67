/* The tree of calls and loops as a Graphviz graph. */
#ifndef CLI_COMMANDS_DOT_H
#define CLI_COMMANDS_DOT_H

#include "cli/select.h"

/* Draws the nodes that the selection's top and threshold keep, by their inclusive measure. */
void print_dot(const struct profile *profile, struct measure measure, struct selection selection);

#endif
