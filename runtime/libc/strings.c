#include "runtime/libc/models.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *text_at(uint64_t address) { return (const char *)address; }

uint64_t string_size(uint64_t string) { return string ? strlen(text_at(string)) + 1 : 0; }

uint64_t string_size_within(uint64_t string, uint64_t most) {
  return most == UNBOUNDED ? string_size(string)
                           : min_u64(strnlen(text_at(string), most) + 1, most);
}

uint64_t wide_string_size(uint64_t string) { return (wcslen((const wchar_t *)string) + 1) * WIDE; }

/* The kernel refuses a wild pointer, perhaps before it has looked at the path. */
uint64_t path_size(const struct call *call, uint64_t path) {
  return !FAILED || errno == ENOENT || errno == EEXIST ? string_size(path) : 0;
}

uint64_t bytes_compared(uint64_t first, uint64_t second, uint64_t most) {
  for (uint64_t index = 0; index < most; index++)
    if (text_at(first)[index] != text_at(second)[index])
      return index + 1;
  return most;
}

uint64_t characters_compared(uint64_t first, uint64_t second, uint64_t most) {
  for (uint64_t index = 0; index < most; index++)
    if (text_at(first)[index] != text_at(second)[index] || !text_at(first)[index])
      return index + 1;
  return most;
}

uint64_t letters_compared(uint64_t first, uint64_t second, uint64_t most) {
  const unsigned char *left = (const unsigned char *)first, *right = (const unsigned char *)second;
  for (uint64_t index = 0; index < most; index++)
    if (tolower(left[index]) != tolower(right[index]) || !left[index])
      return index + 1;
  return most;
}

void model_append(const struct call *call, uint64_t most) {
  uint64_t source_size = string_size_within(A1, most);
  uint64_t added = strnlen(text_at(A1), source_size);
  uint64_t old_length = strlen(text_at(A0)) - added;
  READS(A0, old_length + 1);
  READS(A1, source_size);
  WRITES(A0 + old_length, added + 1);
}

void model_search(const struct call *call) {
  uint64_t needle_size = string_size(A1);
  READS(A0, R ? R - A0 + needle_size - 1 : string_size(A0));
  READS(A1, needle_size);
}

void model_strsep(const struct call *call) {
  READS(A0, sizeof(char *));
  if (!R)
    return;
  uint64_t size = string_size(R);
  READS(R, size);
  READS_STRING(A1);
  if (*(char *const *)A0)
    WRITES(R + size - 1, 1);
  WRITES(A0, sizeof(char *));
}

/* The call leaves no trace of the delimiters that it skipped in the middle of a string. Nor does
 * strtok show whether it wrote the token's terminator, so we take it that it did. */
void model_token(const struct call *call, uint64_t saved) {
  if (!A0)
    READS(saved, sizeof(char *));
  READS_STRING(A1);
  if (R) {
    uint64_t start = A0 ? A0 : R, end = R + string_size(R);
    READS(start, end - start);
    if (!saved || *(const uint64_t *)saved == end)
      WRITES(end - 1, 1);
  } else {
    READS_STRING(A0);
  }
  WRITES(saved, sizeof(char *));
}

/* For when the caller did not ask where the number ends. */
static uint64_t number_end(uint64_t number, int base) {
  int saved_errno = errno;
  char *end;
  if (base == REAL_NUMBER)
    (void)strtod(text_at(number), &end);
  else
    (void)strtoull(text_at(number), &end, base);
  errno = saved_errno;
  return (uint64_t)end;
}

void model_number(const struct call *call, uint64_t end_pointer, int base) {
  enum { LARGEST_BASE = 36 };
  if (base == 1 || base < REAL_NUMBER || base > LARGEST_BASE)
    return;
  uint64_t end = end_pointer ? *(const uint64_t *)end_pointer : number_end(A0, base);
  READS(A0, end - A0 + 1);
  WRITES(end_pointer, sizeof(char *));
}
