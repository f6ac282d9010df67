#include "runtime/nests/terms.h"

#include "arch/x86_64/system_call.h"
#include "memprof/contract.h"

#include <limits.h>
#include <sys/uio.h>

/* Through the kernel, since the program itself may never make this load. */
static bool load(int64_t address, uint32_t size, int64_t *value) {
  uint64_t bits = 0;
  struct iovec to = {&bits, size}, from = {(void *)address, size};
  if (!size || size > sizeof bits ||
      system_call(SYS_process_vm_readv, system_call(SYS_getpid), &to, 1L, &from, 1L, 0L) != size)
    return false;
  unsigned unused = (sizeof bits - size) * CHAR_BIT;
  *value = (int64_t)(bits << unused) >> unused;
  return true;
}

static bool combine(enum mprof_term_kind kind, int64_t first, int64_t second, int64_t *value) {
  switch (kind) {
  case MPROF_TERM_ADD:
    return !__builtin_add_overflow(first, second, value);
  case MPROF_TERM_MULTIPLY:
    return !__builtin_mul_overflow(first, second, value);
  case MPROF_TERM_DIVIDE:
    if (!second || first == INT64_MIN)
      return false;
    *value = first / second;
    return true;
  case MPROF_TERM_AND:
    *value = first & second;
    return true;
  default:
    *value = (first < second) == (kind == MPROF_TERM_MIN) ? first : second;
    return true;
  }
}

bool term_value(const struct term_values *values, uint32_t term, const struct point *iterations,
                int64_t *value) {
  if (term == MPROF_NONE)
    return false;
  const struct mprof_term *row = &values->terms[term];
  int64_t first, second;
  switch (row->kind) {
  case MPROF_TERM_CONSTANT:
    *value = (int64_t)((uint64_t)row->second << 32 | row->first);
    return true;
  case MPROF_TERM_INPUT:
    *value = values->inputs[row->first];
    return true;
  case MPROF_TERM_ITERATION:
    *value = iterations->counters[row->first];
    return true;
  case MPROF_TERM_LOAD:
    return term_value(values, row->first, iterations, &first) && load(first, row->second, value);
  default:
    return term_value(values, row->first, iterations, &first) &&
           term_value(values, row->second, iterations, &second) &&
           combine(row->kind, first, second, value);
  }
}
