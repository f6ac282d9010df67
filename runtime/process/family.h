/* A process and those forked from it. Only the first prints a summary, and a line on the rest. */
#ifndef RUNTIME_PROCESS_FAMILY_H
#define RUNTIME_PROCESS_FAMILY_H

#include <stdbool.h>

void family_start(void);
/* Before a fork, since the parent may end before its child first runs. */
void family_expect_child(void);

bool family_is_first(void);
/* Prints nothing if there has been no fork. */
void family_print_rest(void);

#endif
