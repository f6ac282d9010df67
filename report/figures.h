/* Numbers as people read them, without floating point or the locale. Each function returns its
 * text by value, so `figure_bytes(size).text` may be an argument of text_format. */
#ifndef REPORT_FIGURES_H
#define REPORT_FIGURES_H

#include <stdint.h>

struct figure {
  char text[32];
};

/* 1,234,567 */
struct figure figure_count(uint64_t count);
/* 999,999, 1.2M, 345.6G */
struct figure figure_brief_count(uint64_t count);
/* As figure_count, but in at most 13 columns: brief from ten thousand million on. */
struct figure figure_short_count(uint64_t count);
/* 576 B, 11.0 MiB */
struct figure figure_bytes(uint64_t bytes);
/* Exact, as in a setting: 32K, 1280K, 100 */
struct figure figure_size(uint64_t bytes);
/* Rounded to `decimals` places, at most 6. "-" if the divisor is 0. */
struct figure figure_ratio(uint64_t dividend, uint64_t divisor, int decimals);
/* 94%, 12.50%; "-" if the whole is 0. */
struct figure figure_percent(uint64_t part, uint64_t whole, int decimals);

/* ~1.2M */
struct figure figure_estimate(struct figure figure);

enum { MOST_DIGITS = 20 };

/* Writes at most MOST_DIGITS characters and no terminator, and returns their end. For bulk output,
 * where printf would take most of the time. */
static inline char *put_decimal(char *out, uint64_t value) {
  char *end = out + 1;
  for (uint64_t rest = value; rest >= 10; rest /= 10)
    end++;
  for (char *digit = end; digit > out; value /= 10)
    *--digit = (char)('0' + value % 10);
  return end;
}

#endif
