#include "cli/output.h"

#include "report/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *output_name = "the output";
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

void redirect_output(const char *path) {
  if (!path || strcmp(path, "-") == 0)
    return;
  output_name = path;
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (file < 0 || dup2(file, STDOUT_FILENO) < 0)
    fail("cannot write %s: %s", path, strerror(errno));
}

void finish_output(void) {
  if (fflush(stdout) != 0 || ferror(stdout))
    fail("cannot write %s: %s", output_name, strerror(errno));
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
