#include "report/figures.h"

#include <string.h>

struct figure figure_count(uint64_t count) {
  struct figure figure = {0};
  char digits[MOST_DIGITS], *out = figure.text;
  for (const char *digit = digits, *end = put_decimal(digits, count); digit < end; digit++) {
    if (digit > digits && (end - digit) % 3 == 0)
      *out++ = ',';
    *out++ = *digit;
  }
  return figure;
}

static struct figure with_unit(struct figure figure, const char *unit) {
  memcpy(figure.text + strlen(figure.text), unit, strlen(unit) + 1);
  return figure;
}

static struct figure quotient(unsigned __int128 dividend, uint64_t divisor, int decimals) {
  struct figure figure = {0};
  uint64_t scale = 1;
  for (int place = 0; place < decimals; place++)
    scale *= 10;
  unsigned __int128 scaled = (dividend * scale + divisor / 2) / divisor;
  char *point = put_decimal(figure.text, (uint64_t)(scaled / scale));
  if (decimals) {
    /* A leading 1 keeps the fraction's zeros, and then gives way to the point. */
    put_decimal(point, scale + (uint64_t)(scaled % scale));
    *point = '.';
  }
  return figure;
}

struct figure figure_ratio(uint64_t dividend, uint64_t divisor, int decimals) {
  return divisor ? quotient(dividend, divisor, decimals) : (struct figure){"-"};
}

struct figure figure_percent(uint64_t part, uint64_t whole, int decimals) {
  return whole ? with_unit(quotient((unsigned __int128)part * 100, whole, decimals), "%")
               : (struct figure){"-"};
}

struct figure figure_brief_count(uint64_t count) {
  static const char *const units[] = {"M", "G", "T"};
  uint64_t divisor = 1000000;
  if (count < divisor)
    return figure_count(count);
  size_t unit = 0;
  for (; unit < 2 && count / divisor >= 1000; unit++)
    divisor *= 1000;
  return with_unit(quotient(count, divisor, 1), units[unit]);
}

struct figure figure_short_count(uint64_t count) {
  return count < UINT64_C(10000000000) ? figure_count(count) : figure_brief_count(count);
}

struct figure figure_bytes(uint64_t bytes) {
  static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB"};
  int unit = 0;
  while (unit < 4 && bytes >> 10 * (unit + 1))
    unit++;
  return with_unit(quotient(bytes, UINT64_C(1) << 10 * unit, unit > 0), units[unit]);
}

struct figure figure_size(uint64_t bytes) {
  static const char *const units[] = {"", "K", "M", "G"};
  int unit = 0;
  for (; unit < 3 && bytes && bytes % 1024 == 0; unit++)
    bytes /= 1024;
  return with_unit(quotient(bytes, 1, 0), units[unit]);
}

struct figure figure_estimate(struct figure figure) {
  struct figure marked = {"~"};
  memcpy(marked.text + 1, figure.text, sizeof marked.text - 2);
  return marked;
}
