#include "runtime/output/files.h"

#include "arch/x86_64/system_call.h"
#include "runtime/output/folder_name.h"
#include "runtime/output/output.h"
#include "support/signal_mask.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FILE_MODE = 0666, FOLDER_MODE = 0777, HELPER_STACK = 64 << 10 };

static struct stat first_stderr;
static bool had_stderr;

const char *error_sentence(int error) {
  const char *sentence = strerrordesc_np(error);
  return sentence ? sentence : "Unknown error";
}

/* A closed pipe or a limit on file size must not kill the program. */
static int write_all(long descriptor, const char *bytes, size_t size) {
  uint64_t provoked = signal_bit(SIGPIPE) | signal_bit(SIGXFSZ), mask, pending;
  system_call(SYS_rt_sigprocmask, SIG_BLOCK, &provoked, &mask, sizeof mask);
  system_call(SYS_rt_sigpending, &pending, sizeof pending);
  int error = 0;
  while (size && !error) {
    long written = system_call(SYS_write, descriptor, bytes, size);
    if (written >= 0) {
      bytes += written;
      size -= (size_t)written;
    } else if (written == -EAGAIN) {
      system_call(SYS_poll, &(struct pollfd){.fd = (int)descriptor, .events = POLLOUT}, 1L, -1L);
    } else if (written != -EINTR) {
      error = system_error(written);
    }
  }
  uint64_t ours = provoked & ~pending;
  if (error)
    system_call(SYS_rt_sigtimedwait, &ours, NULL, &(struct timespec){0}, sizeof ours);
  /* Not by restoring the mask: a signal may have been deferred, and so blocked, meanwhile. */
  uint64_t blocked = provoked & ~mask;
  system_call(SYS_rt_sigprocmask, SIG_UNBLOCK, &blocked, NULL, sizeof blocked);
  return error;
}

struct writing {
  const char *path;
  int flags;
  const void *bytes;
  size_t size;
  int error;
};

static void write_file(struct writing *writing) {
  long descriptor = system_call(SYS_openat, AT_FDCWD, writing->path,
                                O_WRONLY | O_CREAT | O_CLOEXEC | writing->flags, FILE_MODE);
  writing->error = system_error(descriptor);
  if (writing->error)
    return;
  long old_size = system_call(SYS_lseek, descriptor, 0L, SEEK_END);
  writing->error = write_all(descriptor, writing->bytes, writing->size);
  if (writing->error)
    system_call(SYS_ftruncate, descriptor, old_size);
  /* A network file system may report a full disk only now. */
  int late_error = system_error(system_call(SYS_close, descriptor));
  if (!writing->error)
    writing->error = late_error;
}

static int write_as_helper(void *writing) {
  struct rlimit limit;
  system_call(SYS_getrlimit, RLIMIT_NOFILE, &limit);
  system_call(SYS_setrlimit, RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
  system_call(SYS_close, STDIN_FILENO);
  write_file(writing);
  return 0;
}

/* If the program has used up its descriptors, a short-lived process that shares our memory closes
 * one in its own copy of the table. It sends no SIGCHLD, and the program's wait cannot see it. */
static int write_somehow(struct writing writing) {
  write_file(&writing);
  char *stack = writing.error == EMFILE ? pages_allocate(HELPER_STACK) : NULL;
  if (stack) {
    uint64_t mask = block_signals();
    int helper = clone(write_as_helper, stack + HELPER_STACK, CLONE_VM | CLONE_VFORK, &writing);
    if (helper > 0)
      system_call(SYS_wait4, helper, NULL, __WCLONE, NULL);
    set_signal_mask(mask);
    pages_release(stack, HELPER_STACK);
  }
  return writing.error;
}

int file_append(const char *path, const void *bytes, size_t size) {
  return write_somehow((struct writing){path, O_APPEND, bytes, size, 0});
}

int file_replace(const char *path, const void *bytes, size_t size) {
  struct text draft = {0};
  text_format(&draft, "%s.partial", path);
  int error = draft.truncated
                  ? ENOMEM
                  : write_somehow((struct writing){text_string(&draft), O_TRUNC, bytes, size, 0});
  if (!error)
    error = system_error(system_call(SYS_rename, text_string(&draft), path));
  if (error)
    system_call(SYS_unlink, text_string(&draft));
  text_release(&draft);
  return error;
}

int file_read_start(const char *path, struct text *contents) {
  char bytes[1024];
  long descriptor = system_call(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return system_error(descriptor);
  long size = system_call(SYS_read, descriptor, bytes, sizeof bytes);
  int error = system_error(size);
  system_call(SYS_close, descriptor);
  if (!error)
    text_append(contents, bytes, (size_t)size);
  return error;
}

int folder_make(const char *path) {
  int error = system_error(system_call(SYS_mkdir, path, FOLDER_MODE));
  if (error != ENOENT)
    return error;
  struct text parent = {0};
  for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
    text_clear(&parent);
    text_append(&parent, path, (size_t)(slash - path));
    error = system_error(system_call(SYS_mkdir, text_string(&parent), FOLDER_MODE));
    if (error && error != EEXIST)
      break;
  }
  text_release(&parent);
  return error && error != EEXIST ? error : system_error(system_call(SYS_mkdir, path, FOLDER_MODE));
}

void files_start(void) { had_stderr = system_call(SYS_fstat, STDERR_FILENO, &first_stderr) == 0; }

static bool stderr_is_unchanged(void) {
  struct stat now;
  return had_stderr && system_call(SYS_fstat, STDERR_FILENO, &now) == 0 &&
         now.st_dev == first_stderr.st_dev && now.st_ino == first_stderr.st_ino;
}

void output_print(const char *string) {
  if (stderr_is_unchanged())
    write_all(STDERR_FILENO, string, strlen(string));
}

bool output_is_terminal(void) {
  return mpi_rank() <= 0 && stderr_is_unchanged() &&
         system_call(SYS_ioctl, STDERR_FILENO, TIOCGWINSZ, &(struct winsize){0}) == 0;
}
