/* What the wrappers of exec's family have in common. */
#ifndef RUNTIME_PROCESS_EXEC_H
#define RUNTIME_PROCESS_EXEC_H

#include <stdarg.h>

/* Both write the results, unless exec is bound to fail: programs try one path after another. */
void exec_expect_path(const char *path);
void exec_expect_search(const char *file);

enum exec_list { EXEC_LIST_PLAIN, EXEC_LIST_SEARCH, EXEC_LIST_ENVIRONMENT };

/* execl, execlp or execle. */
int exec_list(enum exec_list kind, const char *file, const char *first, va_list rest);

#endif
