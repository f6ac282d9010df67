#include "runtime/output/owner.h"

#include "arch/x86_64/system_call.h"
#include "runtime/output/files.h"
#include "runtime/output/folder_name.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define OWNER_FILE "%s/.running"

/* Fields of /proc/PID/stat. */
enum { NAME_FIELD = 2, STATE_FIELD = 3, THREADS_FIELD = 20, START_TIME_FIELD = 22 };

static const char *field(const char *status, int number) {
  const char *at = strrchr(status, ')');
  for (int passed = NAME_FIELD; at && passed < number; passed++)
    at = strchr(at + 1, ' ');
  return at ? at + 1 : "";
}

/* "PID START-TIME HOST". The start time outlasts exec but not the reuse of a pid, and is 0 for a
 * process that has ended. */
static void describe_process(struct text *out, long pid) {
  struct text path = {0}, status = {0};
  text_format(&path, "/proc/%ld/stat", pid);
  file_read_start(text_string(&path), &status);
  const char *fields = text_string(&status);
  bool is_zombie =
      *field(fields, STATE_FIELD) == 'Z' && strtol(field(fields, THREADS_FIELD), NULL, 10) <= 1;
  long start_time = is_zombie ? 0 : strtol(field(fields, START_TIME_FIELD), NULL, 10);
  text_format(out, "%ld %ld %s", pid, start_time, host_name());
  text_release(&status);
  text_release(&path);
}

static enum owner identify(const char *recorded) {
  long pid = strtol(recorded, NULL, 10);
  const char *host = strrchr(recorded, ' ');
  if (!host)
    return OWNER_NONE;
  if (strcmp(host + 1, host_name()) != 0)
    return OWNER_OTHER; /* for all that we can tell from here */
  struct text now = {0};
  describe_process(&now, pid);
  bool is_alive = !strcmp(text_string(&now), recorded);
  text_release(&now);
  if (!is_alive)
    return OWNER_NONE;
  return pid == system_call(SYS_getpid) ? OWNER_THIS_PROCESS : OWNER_OTHER;
}

enum owner owner_of(const char *folder) {
  struct text path = {0}, recorded = {0};
  text_format(&path, OWNER_FILE, folder);
  file_read_start(text_string(&path), &recorded);
  enum owner owner = identify(text_string(&recorded));
  text_release(&recorded);
  text_release(&path);
  return owner;
}

int owner_set(const char *folder) {
  struct text path = {0}, self = {0};
  text_format(&path, OWNER_FILE, folder);
  describe_process(&self, system_call(SYS_getpid));
  int error = path.truncated || self.truncated
                  ? ENOMEM
                  : file_replace(text_string(&path), text_string(&self), text_size(&self));
  text_release(&self);
  text_release(&path);
  return error;
}

void owner_clear(const char *folder) {
  struct text path = {0};
  text_format(&path, OWNER_FILE, folder);
  system_call(SYS_unlink, text_string(&path));
  text_release(&path);
}
