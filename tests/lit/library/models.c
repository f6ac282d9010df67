// Each modelled call reads and writes the bytes that its definition says.
// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O1 -g -fno-builtin -D_GNU_SOURCE -w %s -lm -o %t
// RUN: %run MEMPROF_ANALYSES=calls %t && memprof report functions %t.out --format json > %t.json
// RUN: %python %S/Inputs/bytes.py %s %t.json
// RUN: %run LD_PRELOAD=%runtime %t && memprof report functions %t.out --format json > %t.json
// RUN: %python %S/Inputs/bytes.py %s %t.json
// RUN: memprof-cc -static -O1 -g -fno-builtin -D_GNU_SOURCE -w %s -lm -o %t.static
// RUN: %run MEMPROF_ANALYSES=all %t.static && memprof report functions %t.out --format json > %t.json
// RUN: %python %S/Inputs/bytes.py %s %t.json

// A range is one access for each line that it covers: 130 bytes from offset 63 lie in 4. The fifth
// write is to `sink`.
// RUN: %costs %t.out Dr Dw | FileCheck %s
// CHECK: straddling Dr=3 Dw=5

// A list is followed past a real number: 6 bytes of format and 13 of string.
// RUN: memprof report lines %t.out -f csv --columns function,bytesRead,bytesWritten | grep -x print_list,19,22
#include <fcntl.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <wchar.h>

static _Alignas(64) char to[256], from[256] = "hello, world";
static wchar_t wide[8];
static char *end;
static struct stat status;
static struct iovec pieces[] = {{to, 10}, {to + 100, 20}};
static volatile long sink;

enum { ZEROS = 100, NOTHING };

// Every case starts with "hello, world" in `from` and "12.5 ab" in `to`. `sink` takes 8 bytes,
// which are not in the figures.
#define CASE(name, read, written, call)                                                            \
  static __attribute__((noinline)) void name(FILE *zeros) { sink = (long)(call); }                 \
  __attribute__((constructor)) static void run_##name(void) {                                      \
    dup2(open("/dev/zero", O_RDWR), ZEROS);                                                        \
    dup2(open("/dev/null", O_RDONLY), NOTHING);                                                    \
    strcpy(to, "12.5 ab");                                                                         \
    name(fopen("/dev/zero", "r+"));                                                                \
  }

CASE(straddling, 130, 130, memcpy(to + 63, from, 130))
CASE(empty, 0, 0, memmove(to, from, 0))
CASE(fill, 0, 100, memset(to, 0, 100))
CASE(copy_until, 6, 6, memccpy(to, from, ',', 100))
CASE(compare_equal, 10, 0, memcmp(from, "hello", 5))
CASE(compare_unequal, 8, 0, memcmp(from, "help me out", 10))
CASE(find_byte, 5, 0, memchr(from, 'o', 100))
CASE(find_no_byte, 100, 0, memchr(from, 'x', 100))
CASE(find_last_byte, 4, 0, memrchr(from, 'o', 12))
CASE(find_bytes, 13, 0, memmem(from, 12, "wor", 3))
CASE(length, 13, 0, strlen(from))
CASE(bounded_length, 5, 0, strnlen(from, 5))
CASE(copy_string, 13, 13, strcpy(to, from))
CASE(copy_to_end, 13, 13, stpcpy(to, from))
CASE(copy_padded, 13, 50, strncpy(to, from, 50))
CASE(append, 21, 13, strcat(to, from))
CASE(append_some, 13, 6, strncat(to, from, 5))
CASE(compare_strings, 26, 0, strcmp(from, "hello, world"))
CASE(compare_prefixes, 6, 0, strncmp(from, "help", 3))
CASE(compare_letters, 12, 0, strcasecmp(from, "HELLO"))
CASE(find_character, 3, 0, strchr(from, 'l'))
CASE(find_no_character, 13, 0, strchr(from, 'x'))
CASE(find_last_character, 13, 0, strrchr(from, 'l'))
CASE(find_string, 14, 0, strstr(from, "wor"))
CASE(span, 9, 0, strspn(from, "ehl"))
CASE(token, 7, 9, strtok_r(to, " ", &end))
CASE(integer, 3, 0, atoi(to))
CASE(real, 5, 8, strtod(to, &end))
CASE(real_in_word, 2, 0, atof("1st"))
CASE(fraction, 0, 4, frexp(3, (int *)to))
CASE(wide_copy, 16, 16, wcscpy(wide, L"abc"))
CASE(duplicate, 13, 13, strdup(from))
CASE(duplicate_some, 5, 6, strndup(from, 5))
CASE(zeroed, 0, 300, calloc(10, 30))
CASE(mapped_as_zeros, 0, 0, calloc(1, 64 << 20))
CASE(fresh_pages, 0, 0, calloc(1, 1 << 20))
CASE(remapped, 0, 0, realloc(malloc(1 << 20), 64 << 20))
CASE(untouched, 0, 0, malloc(300))
CASE(shrunk_in_place, 0, 0, realloc(malloc(1000), 990))
// 24 bytes is the whole of the C library's smallest block, and 64 MiB is a mapping of its own.
CASE(moved, 24, 24, realloc(malloc(24), 64 << 20))
// A format is read with its terminator, and so is a string unless its precision ends it.
CASE(print, 19, 17, sprintf(to, "%d %s", 123, from))
CASE(print_cut, 15, 4, snprintf(to, 4, "%.1f %.*s", 0.5, 5, from))
CASE(print_by_position, 24, 15, sprintf(to, "%2$s%1$d%%", 1, from))
CASE(print_to_stream, 18, 4, fprintf(zeros, "%s%n", from, (int *)to))
CASE(scan, 16, 11, sscanf(to, "%lf %2s", (double *)wide, from + 100))
CASE(scan_some, 20, 2, sscanf(to, "%hd.%*d %ld", (short *)wide, (long *)wide))
CASE(sort_one, 7, 7, (qsort(to, 1, 7, (int (*)(const void *, const void *))strcmp), 0))
CASE(read_some, 0, 70, read(ZEROS, to, 70))
CASE(read_nothing, 0, 0, read(NOTHING, to, 70))
CASE(read_failing, 0, 0, read(-1, to, 70))
CASE(write_some, 70, 0, write(ZEROS, from, 70))
CASE(read_pieces, 32, 30, readv(ZEROS, pieces, 2))
CASE(read_items, 0, 60, fread(to, 4, 15, zeros))
CASE(write_items, 60, 0, fwrite(from, 4, 15, zeros))
CASE(examine, 2, 144, stat("/", &status))
CASE(wild_path, 0, 0, open((char *)8, O_RDONLY))
CASE(checked_copy, 20, 20, __builtin___memcpy_chk(to, from, 20 + (zeros == NULL), sizeof to))

static __attribute__((noinline)) void print_list(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsprintf(to, format, arguments);
  va_end(arguments);
}

int main(void) { print_list("%f%s\n", 0.5, from); }
