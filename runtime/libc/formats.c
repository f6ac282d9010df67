/* The printf and scanf families: the format, and the data that its conversions point at. */
#include "runtime/libc/models.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(va_list) <= sizeof((struct mprof_library_call *)NULL)->kept, "no room");

/* Those after the format: the call's own, or a list. */
struct arguments {
  const struct call *call;
  uint64_t first, next;
  bool is_list;
  va_list list;
};

struct conversion {
  uint64_t position;         /* the N of N$, or 0 */
  uint64_t width, precision; /* UNBOUNDED if there is none */
  unsigned longs, shorts;
  bool is_quad, is_discarded, allocates;
  char letter;
};

/* False before the call, which will use up the list. */
static bool begin_arguments(struct arguments *arguments, const struct call *call, unsigned format,
                            enum passing passing) {
  *arguments = (struct arguments){.call = call, .first = format + 1, .is_list = passing == IN_LIST};
  if (!call->has_returned)
    memcpy(call->kept, (const void *)call->arguments[format + 1], sizeof(va_list));
  else if (arguments->is_list)
    memcpy(arguments->list, call->kept, sizeof(va_list));
  return call->has_returned && call->sees_accesses;
}

/* 0 if it cannot be known. */
static uint64_t take_word(struct arguments *arguments, uint64_t position) {
  if (arguments->is_list)
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it is a copy */
    return position ? 0 : va_arg(arguments->list, uint64_t);
  uint64_t index = arguments->first + (position ? position - 1 : arguments->next++);
  return index < MPROF_LIBRARY_ARGUMENTS ? arguments->call->arguments[index] : 0;
}

static void skip_real(struct arguments *arguments, const struct conversion *conversion) {
  /* NOLINTBEGIN(clang-analyzer-valist.Uninitialized, bugprone-branch-clone) */
  if (!arguments->is_list || conversion->position)
    take_word(arguments, conversion->position);
  else if (conversion->is_quad || conversion->longs > 1)
    (void)va_arg(arguments->list, long double);
  else
    (void)va_arg(arguments->list, double);
  /* NOLINTEND(clang-analyzer-valist.Uninitialized, bugprone-branch-clone) */
}

static uint64_t read_number(const char **at) {
  enum { DECIMAL = 10 };
  return isdigit((unsigned char)**at) ? strtoul(*at, (char **)at, DECIMAL) : UNBOUNDED;
}

static uint64_t read_position(const char **at) {
  if ((*at)[strspn(*at, "0123456789")] != '$')
    return 0;
  uint64_t position = read_number(at);
  ++*at;
  return position;
}

static bool skip(const char **at, char wanted) {
  bool is_there = **at == wanted;
  *at += is_there;
  return is_there;
}

static void read_type(const char **at, struct conversion *conversion) {
  for (; **at && strchr("hlqjzZtL", **at); ++*at) {
    conversion->shorts += **at == 'h';
    conversion->longs += **at != 'h';
    conversion->is_quad |= **at == 'L' || **at == 'q';
  }
  conversion->letter = **at;
  *at += **at != '\0';
}

static uint64_t integer_size(const struct conversion *conversion) {
  return conversion->longs ? sizeof(long) : sizeof(int) >> conversion->shorts;
}

/* A width or a precision, which may be an argument. */
static uint64_t read_amount(const char **at, struct arguments *arguments) {
  if (!skip(at, '*'))
    return read_number(at);
  int amount = (int)take_word(arguments, read_position(at));
  return amount < 0 ? UNBOUNDED : (uint64_t)amount;
}

/* False at a conversion that the program has registered, whose arguments are unknown. */
static bool print_one(const struct call *call, const char **at, struct arguments *arguments) {
  struct conversion each = {.position = read_position(at), .precision = UNBOUNDED};
  *at += strspn(*at, "-+ #0'I");
  read_amount(at, arguments);
  if (skip(at, '.'))
    each.precision = **at == '*' || isdigit((unsigned char)**at) ? read_amount(at, arguments) : 0;
  read_type(at, &each);
  if (!each.letter || !strchr("%maAeEfFgGbBdiouxXcCpsSn", each.letter))
    return false;
  if (each.letter == '%' || each.letter == 'm')
    return true;
  if (strchr("aAeEfFgG", each.letter)) {
    skip_real(arguments, &each);
    return true;
  }
  uint64_t value = take_word(arguments, each.position);
  bool is_wide = each.letter == 'S' || (each.letter == 's' && each.longs);
  if (each.letter == 'n')
    WRITES(value, integer_size(&each));
  else if (value && is_wide && each.precision == UNBOUNDED)
    READS(value, wide_string_size(value));
  else if (value && !is_wide && each.letter == 's')
    READS(value, string_size_within(value, each.precision));
  return true;
}

void model_print(const struct call *call, unsigned format, enum passing passing) {
  struct arguments arguments;
  if (!begin_arguments(&arguments, call, format, passing) || (int)R < 0)
    return;
  READS_STRING(call->arguments[format]);
  for (const char *at = (const char *)call->arguments[format]; (at = strchr(at, '%'));) {
    at++;
    if (!print_one(call, &at, &arguments))
      return;
  }
}

void model_print_allocated(const struct call *call) {
  if (!call->has_returned || (int)R < 0)
    return;
  uint64_t block = *(const uint64_t *)A0;
  ALLOCATES(block, PRINTED);
  WRITES(block, PRINTED);
  WRITES(A0, sizeof(char *));
}

static uint64_t scanned_size(const struct conversion *each, uint64_t target) {
  bool is_wide = each->longs || each->letter == 'S' || each->letter == 'C';
  if (each->allocates || each->letter == 'p')
    return sizeof(void *);
  if (strchr("sS[", each->letter))
    return is_wide ? wide_string_size(target) : string_size(target);
  if (strchr("cC", each->letter))
    return (each->width == UNBOUNDED ? 1 : each->width) * (is_wide ? WIDE : 1);
  if (!strchr("aAeEfFgG", each->letter))
    return integer_size(each);
  if (each->is_quad || each->longs > 1)
    return sizeof(long double);
  return each->longs ? sizeof(double) : sizeof(float);
}

static struct conversion read_scan(const char **at) {
  struct conversion each = {.position = read_position(at)};
  for (; **at && strchr("*'I", **at); ++*at)
    each.is_discarded |= **at == '*';
  each.width = read_number(at);
  each.allocates = skip(at, 'm');
  read_type(at, &each);
  if (each.letter == '[') {
    skip(at, '^');
    skip(at, ']');
    *at += strcspn(*at, "]");
  }
  return each;
}

/* The result is the number of conversions that were stored, %n apart. */
void model_scan(const struct call *call, unsigned format, enum passing passing) {
  struct arguments arguments;
  if (!begin_arguments(&arguments, call, format, passing))
    return;
  READS_STRING(call->arguments[format]);
  int left = (int)R;
  for (const char *at = (const char *)call->arguments[format]; (at = strchr(at, '%'));) {
    at++;
    struct conversion each = read_scan(&at);
    if (each.letter == '%' || each.is_discarded)
      continue;
    left -= each.letter != 'n';
    if (left < 0 || !each.letter)
      return;
    uint64_t target = take_word(&arguments, each.position);
    if (target)
      WRITES(target, scanned_size(&each, target));
  }
}
