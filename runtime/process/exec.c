#include "runtime/process/exec.h"

#include "arch/x86_64/system_call.h"
#include "runtime/process/ending.h"
#include "runtime/process/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_executable(const char *path) { return system_call(SYS_access, path, X_OK) == 0; }

void exec_expect_path(const char *path) {
  if (is_executable(path))
    ending_expect("replaced by exec");
}

static bool is_on_path(const char *file) {
  const char *folders = getenv("PATH");
  if (!folders)
    return true; /* possibly: the C library has a default */
  struct text path = {0};
  bool found;
  do {
    size_t length = strcspn(folders, ":");
    text_clear(&path);
    text_format(&path, "%.*s%s%s", (int)length, folders, length ? "/" : "", file);
    found = path.truncated || is_executable(text_string(&path));
    folders += length;
  } while (!found && *folders++);
  text_release(&path);
  return found;
}

void exec_expect_search(const char *file) {
  if (process_is_ours() && (strchr(file, '/') ? is_executable(file) : is_on_path(file)))
    ending_expect("replaced by exec");
}

int exec_list(enum exec_list kind, const char *file, const char *first, va_list rest) {
  size_t count = 1;
  va_list counted;
  va_copy(counted, rest);
  for (const char *argument = first; argument; argument = va_arg(counted, const char *))
    count++;
  va_end(counted);

  char *arguments[count];
  arguments[0] = (char *)first;
  for (size_t index = 1; index < count; index++)
    arguments[index] = va_arg(rest, char *);

  int result;
  if (kind == EXEC_LIST_SEARCH) {
    exec_expect_search(file);
    result = execvp(file, arguments);
  } else {
    exec_expect_path(file);
    result = execve(file, arguments, kind == EXEC_LIST_PLAIN ? environ : va_arg(rest, char **));
  }
  ending_cancel();
  return result;
}
