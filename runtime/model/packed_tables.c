#include "runtime/model/packed_tables.h"

#include <string.h>

static uint32_t take_number(const uint8_t **packed) {
  enum { DIGIT_BITS = 7, MORE = 1 << DIGIT_BITS };
  uint32_t number = 0;
  for (unsigned shift = 0;; shift += DIGIT_BITS) {
    uint32_t digit = *(*packed)++;
    number |= digit % MORE << shift;
    if (digit < MORE)
      return number;
  }
}

/* Fills zeroed rows, and returns their end. */
static void *unpack_rows(const uint8_t **packed, void *rows, size_t count, size_t row_size) {
  char *row = rows;
  for (size_t index = 0; index < count; index++, row += row_size) {
    if (index)
      memcpy(row, row - row_size, row_size);
    for (uint32_t changed = take_number(packed); changed; changed &= changed - 1) {
      uint32_t difference = take_number(packed);
      ((uint32_t *)row)[__builtin_ctz(changed)] += difference >> 1 ^ -(difference & 1);
    }
  }
  return row;
}

const struct mprof_tables *unpack_tables(struct arena *arena, const uint8_t *packed) {
  struct mprof_tables header = {0};
  unpack_rows(&packed, &header, 1, sizeof header);
  size_t size = sizeof header;
#define ADD(table) size += header.table##_count * sizeof(struct mprof_##table);
  MPROF_TABLES(ADD)
#undef ADD
  struct mprof_tables *tables = arena_allocate(arena, size);
  if (!tables)
    return NULL;
  *tables = header;
  void *next = tables + 1;
#define UNPACK(table)                                                                              \
  next = unpack_rows(&packed, next, header.table##_count, sizeof(struct mprof_##table));
  MPROF_TABLES(UNPACK)
#undef UNPACK
  (void)next;
  return tables;
}

const char *unpack_strings(struct arena *arena, const struct mprof_module *module) {
  char *strings = arena_allocate(arena, module->strings_size);
  const uint8_t *packed = (const uint8_t *)module->strings;
  for (char *next = strings; strings && next != strings + module->strings_size;) {
    uint32_t count = take_number(&packed);
    memcpy(next, packed, count);
    next += count;
    packed += count;
    count = take_number(&packed);
    memcpy(next, next - take_number(&packed), count);
    next += count;
  }
  return strings;
}
