#include "runtime/process/files.h"

#include "runtime/process/naming.h"
#include "runtime/process/output.h"
#include "runtime/process/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FILE_MODE = 0666, FOLDER_MODE = 0777, HELPER_STACK = 64 << 10 };

static struct stat first_stderr;
static bool had_stderr;

static int error_of(long result) { return result < 0 ? errno : 0; }

const char *error_sentence(int error) {
  const char *sentence = strerrordesc_np(error);
  return sentence ? sentence : "Unknown error";
}

/* A closed pipe or a limit on file size must not kill the program. */
static int write_all(long descriptor, const char *bytes, size_t size) {
  uint64_t provoked = signal_bit(SIGPIPE) | signal_bit(SIGXFSZ), mask, pending;
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &provoked, &mask, sizeof mask);
  syscall(SYS_rt_sigpending, &pending, sizeof pending);
  int error = 0;
  while (size && !error) {
    long written = syscall(SYS_write, descriptor, bytes, size);
    if (written >= 0) {
      bytes += written;
      size -= (size_t)written;
    } else if (errno == EAGAIN) {
      syscall(SYS_poll, &(struct pollfd){.fd = (int)descriptor, .events = POLLOUT}, 1L, -1L);
    } else if (errno != EINTR) {
      error = errno;
    }
  }
  uint64_t ours = provoked & ~pending;
  if (error)
    syscall(SYS_rt_sigtimedwait, &ours, NULL, &(struct timespec){0}, sizeof ours);
  /* Not by restoring the mask: a signal may have been deferred, and so blocked, meanwhile. */
  uint64_t blocked = provoked & ~mask;
  syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &blocked, NULL, sizeof blocked);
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
  long descriptor = syscall(SYS_openat, AT_FDCWD, writing->path,
                            O_WRONLY | O_CREAT | O_CLOEXEC | writing->flags, FILE_MODE);
  writing->error = error_of(descriptor);
  if (writing->error)
    return;
  long old_size = syscall(SYS_lseek, descriptor, 0L, SEEK_END);
  writing->error = write_all(descriptor, writing->bytes, writing->size);
  if (writing->error)
    syscall(SYS_ftruncate, descriptor, old_size);
  /* A network file system may report a full disk only now. */
  if (syscall(SYS_close, descriptor) < 0 && !writing->error)
    writing->error = errno;
}

static int write_as_helper(void *writing) {
  struct rlimit limit;
  syscall(SYS_getrlimit, RLIMIT_NOFILE, &limit);
  syscall(SYS_setrlimit, RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
  syscall(SYS_close, STDIN_FILENO);
  write_file(writing);
  return 0;
}

/* If the program has used up its descriptors, a short-lived process that shares our memory closes
 * one in its own copy of the table. It sends no SIGCHLD, and the program's wait cannot see it. */
static int write_somehow(struct writing writing) {
  write_file(&writing);
  char *stack = writing.error == EMFILE ? pages_allocate(HELPER_STACK) : NULL;
  if (stack) {
    uint64_t mask = signals_block();
    int helper = clone(write_as_helper, stack + HELPER_STACK, CLONE_VM | CLONE_VFORK, &writing);
    if (helper > 0)
      syscall(SYS_wait4, helper, NULL, __WCLONE, NULL);
    signals_restore(mask);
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
    error = error_of(syscall(SYS_rename, text_string(&draft), path));
  if (error)
    syscall(SYS_unlink, text_string(&draft));
  text_release(&draft);
  return error;
}

int file_read_start(const char *path, struct text *contents) {
  char bytes[1024];
  long descriptor = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return errno;
  long size = syscall(SYS_read, descriptor, bytes, sizeof bytes);
  int error = error_of(size);
  syscall(SYS_close, descriptor);
  if (!error)
    text_append(contents, bytes, (size_t)size);
  return error;
}

int folder_make(const char *path) {
  int error = error_of(syscall(SYS_mkdir, path, FOLDER_MODE));
  if (error != ENOENT)
    return error;
  struct text parent = {0};
  for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
    text_clear(&parent);
    text_append(&parent, path, (size_t)(slash - path));
    error = error_of(syscall(SYS_mkdir, text_string(&parent), FOLDER_MODE));
    if (error && error != EEXIST)
      break;
  }
  text_release(&parent);
  return error && error != EEXIST ? error : error_of(syscall(SYS_mkdir, path, FOLDER_MODE));
}

void files_start(void) { had_stderr = syscall(SYS_fstat, STDERR_FILENO, &first_stderr) == 0; }

static bool stderr_is_unchanged(void) {
  struct stat now;
  return had_stderr && syscall(SYS_fstat, STDERR_FILENO, &now) == 0 &&
         now.st_dev == first_stderr.st_dev && now.st_ino == first_stderr.st_ino;
}

void output_print(const char *string) {
  int saved_errno = errno;
  if (stderr_is_unchanged())
    write_all(STDERR_FILENO, string, strlen(string));
  errno = saved_errno;
}

bool output_is_terminal(void) {
  int saved_errno = errno;
  bool is_terminal = mpi_rank() <= 0 && stderr_is_unchanged() &&
                     syscall(SYS_ioctl, STDERR_FILENO, TIOCGWINSZ, &(struct winsize){0}) == 0;
  errno = saved_errno;
  return is_terminal;
}
