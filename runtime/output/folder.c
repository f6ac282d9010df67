/* A run takes the folder that MEMPROF_OUT names unless a live process has it. Otherwise, and always
 * after fork or exec, it takes the first unused name of NAME.PID, NAME.PID.2, NAME.PID.3, ... The
 * pid is left out of the suffix if the name has it already. */
#include "runtime/output/folder.h"

#include "arch/x86_64/system_call.h"
#include "runtime/model/own_process.h"
#include "runtime/output/files.h"
#include "runtime/output/folder_name.h"
#include "runtime/output/leftovers.h"
#include "runtime/output/output.h"
#include "runtime/output/owner.h"
#include "support/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/file.h>

static struct folder_name name;
static char start_directory[PATH_MAX + 1]; /* ends in a slash; empty if the name is absolute */
static struct text path;                   /* absolute */
static bool claimed;
static struct lock claim_lock;
static atomic_int reported_error;

/* Attempt 0 is the plain name. */
static const char *choose_path(unsigned attempt) {
  long pid = system_call(SYS_getpid);
  text_clear(&path);
  text_add(&path, start_directory);
  folder_name_write(&path, &name, pid);
  if (attempt > 0 && !name.has_pid)
    text_format(&path, ".%ld", pid);
  if (attempt > 1)
    text_format(&path, ".%u", attempt);
  return path.truncated ? "" : text_string(&path);
}

static int claim_unused(void) {
  int error = EEXIST;
  for (unsigned attempt = 1; error == EEXIST; attempt++)
    error = folder_make(choose_path(attempt));
  return error ? error : owner_set(text_string(&path));
}

/* EBUSY if a live process has it. */
static int claim_plain(void) {
  const char *folder = choose_path(0);
  int error = folder_make(folder);
  if (error && error != EEXIST)
    return error;
  long descriptor = system_call(SYS_openat, AT_FDCWD, folder, O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0)
    return system_error(descriptor);
  /* Of runs that start together, one wins. The folder may be the user's, and locked for good. */
  enum { TRIES = 100, PAUSE_NANOSECONDS = 10000000 };
  for (int tries = 0; tries < TRIES; tries++) {
    if (system_call(SYS_flock, descriptor, LOCK_EX | LOCK_NB) != -EWOULDBLOCK)
      break;
    system_call(SYS_nanosleep, &(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
  }
  error = EBUSY;
  if (owner_of(folder) == OWNER_NONE) {
    remove_leftovers(descriptor);
    error = owner_set(folder);
  }
  system_call(SYS_close, descriptor);
  return error;
}

static int find_start_directory(void) {
  if (*text_string(&name.pieces) == '/')
    return 0;
  int error = system_error(system_call(SYS_getcwd, start_directory, PATH_MAX));
  if (!error)
    start_directory[strlen(start_directory)] = '/';
  return error;
}

bool folder_start(const char *pattern, struct text *messages) {
  const char *problem = folder_name_read(&name, pattern);
  if (problem) {
    text_format(messages, "memprof: MEMPROF_OUT=%s: %s\n", pattern, problem);
    return false;
  }
  int error = find_start_directory();
  if (!error) {
    /* A forked child that calls exec may outlive its parent. */
    bool follows_exec = owner_of(choose_path(1)) == OWNER_THIS_PROCESS;
    error = follows_exec ? EBUSY : claim_plain();
  }
  if (error == EBUSY)
    error = claim_unused();
  if (error)
    text_format(messages, "memprof: MEMPROF_OUT=%s: expected a folder that can be written: %s\n",
                pattern, error_sentence(error));
  claimed = !error;
  return claimed;
}

void folder_forked(void) {
  claimed = false;
  reported_error = 0;
  lock_release(&claim_lock);
}

void folder_release(void) {
  if (claimed)
    owner_clear(text_string(&path));
}

static int claim_if_forked(void) {
  lock_acquire(&claim_lock);
  int error = claimed ? 0 : claim_unused();
  claimed = !error;
  lock_release(&claim_lock);
  return error;
}

void folder_describe(struct text *out) {
  if (!claim_if_forked())
    text_add(out, text_string(&path) + strlen(start_directory));
}

/* One message says that the disk is full, not one for each file. */
static void report(const char *file, int error) {
  if (atomic_exchange(&reported_error, error) == error)
    return;
  struct text message = {0};
  text_format(&message, "memprof: cannot write %s/%s: %s\n", text_string(&path), file,
              error_sentence(error));
  output_print(message.truncated ? "memprof: no memory to write results\n" : text_string(&message));
  text_release(&message);
}

typedef int file_operation(const char *path, const void *bytes, size_t size);

static bool perform(file_operation *operation, const char *file, const void *bytes, size_t size) {
  if (!process_is_ours())
    return false;
  int saved_errno = errno, error = claim_if_forked();
  struct text file_path = {0};
  if (!error) {
    text_format(&file_path, "%s/%s", text_string(&path), file);
    error = file_path.truncated ? ENOMEM : operation(text_string(&file_path), bytes, size);
    /* Someone may have deleted the folder while it was still empty. */
    if (error == ENOENT && !folder_make(text_string(&path)))
      error = operation(text_string(&file_path), bytes, size);
  }
  if (error)
    report(file, error);
  text_release(&file_path);
  errno = saved_errno;
  return !error;
}

bool output_append(const char *file, const void *bytes, size_t size) {
  return perform(file_append, file, bytes, size);
}

bool output_replace(const char *file, const void *bytes, size_t size) {
  return perform(file_replace, file, bytes, size);
}

static int make_subfolder(const char *subfolder, const void *bytes, size_t size) {
  (void)bytes, (void)size;
  int error = folder_make(subfolder);
  return error == EEXIST ? 0 : error;
}

bool output_make_folder(const char *subfolder) {
  return perform(make_subfolder, subfolder, NULL, 0);
}
