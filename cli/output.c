#include "cli/output.h"

#include "report/layout.h"
#include "support/map.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

static const char *output_name = "the output";
static struct map inputs; /* by device and inode */
static FILE *draft;       /* where stdout goes, while the output is a file that existed */
static struct stat replaced;
static enum colour colour;

static void say(const char *format, va_list arguments) {
  struct text message = {0}, line = {0};
  text_vformat(&message, format, arguments);
  layout_printable(&line, text_string(&message));
  fflush(stdout);
  fprintf(stderr, "memprof: %s\n", line.truncated ? "out of memory" : text_string(&line));
  text_release(&message);
  text_release(&line);
}

void complain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
}

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
  exit(STATUS_TROUBLE);
}

void *must(void *allocated) {
  if (!allocated)
    fail("out of memory");
  return allocated;
}

void *allocate(size_t count, size_t size) { return must(calloc(max_u64(count, 1), size)); }

char *format_string(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *string;
  int length = vasprintf(&string, format, arguments);
  va_end(arguments);
  return must(length < 0 ? NULL : string);
}

_Noreturn static void refuse_output(const char *path) {
  fail("%s is both an input and the output; choose another with -o", path);
}

void protect_input(const char *path, const struct stat *status) {
  if (draft && status->st_dev == replaced.st_dev && status->st_ino == replaced.st_ino)
    refuse_output(path);
  must(map_insert(&inputs, (struct map_key){status->st_dev, status->st_ino}));
}

void refuse_to_overwrite_input(const char *path) {
  struct stat status;
  if (stat(path, &status) == 0 && map_find(&inputs, (struct map_key){status.st_dev, status.st_ino}))
    refuse_output(path);
}

_Noreturn static void fail_to_write(void) {
  fail("cannot write %s: %s", output_name, strerror(errno));
}

static int open_output(void) {
  int file = open(output_name, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (file < 0)
    fail_to_write();
  return file;
}

/* Source files are read while the output is written, and one of them may turn out to be it. */
void redirect_output(const char *path) {
  if (!path || strcmp(path, "-") == 0)
    return;
  refuse_to_overwrite_input(path);
  output_name = must(strdup(path));
  bool exists = stat(path, &replaced) == 0 && S_ISREG(replaced.st_mode);
  if ((exists && !(draft = tmpfile())) ||
      dup2(draft ? fileno(draft) : open_output(), STDOUT_FILENO) < 0)
    fail_to_write();
}

void finish_output(void) {
  if (fflush(stdout) != 0 || ferror(stdout))
    fail_to_write();
  if (!draft)
    return;
  int file = open_output();
  ssize_t sent;
  for (off_t done = 0; (sent = sendfile(file, fileno(draft), &done, INT32_MAX)) > 0;) {
  }
  if (sent < 0 || close(file) != 0)
    fail_to_write();
  fclose(draft);
  draft = NULL;
}

void print_text(struct text *text) {
  if (text->truncated)
    fail("out of memory");
  fwrite(text_string(text), 1, text_size(text), stdout);
  text_release(text);
}

void print_printable(const char *string) {
  static struct text line; /* kept, since mapping a page for each name would be slow */
  text_clear(&line);
  layout_printable(&line, string);
  fputs(text_string(&line), stdout);
}

void set_colour(enum colour when) { colour = when; }

const char *style(enum style style) {
  static const char *const escapes[] = {"\033[0m",  "\033[1m",  "\033[2m",
                                        "\033[31m", "\033[32m", "\033[33m"};
  if (colour == COLOUR_AUTO) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool unwanted = (refusal && *refusal) || (terminal && strcmp(terminal, "dumb") == 0);
    colour = !unwanted && isatty(fileno(stdout)) ? COLOUR_ALWAYS : COLOUR_NEVER;
  }
  return colour == COLOUR_ALWAYS ? escapes[style] : "";
}
