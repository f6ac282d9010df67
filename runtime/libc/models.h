/* The terms in which library.def says what a function touches. A model gives the bytes that the
 * function's definition makes it read and write, not those that one implementation happens to.
 * It runs once the call has returned, and looks only at memory that the call looked at. */
#ifndef RUNTIME_LIBC_MODELS_H
#define RUNTIME_LIBC_MODELS_H

#include "runtime/dispatch/accesses.h"

#include <wchar.h>

/* A call's two sites. */
enum side { LOAD_SITE, STORE_SITE };

struct call {
  struct thread *thread;
  struct frame *frame;
  uint32_t site; /* the first */
  uint64_t result;
  const uint64_t *arguments;
  uint64_t *kept; /* three words that last from before the call until after it */
  bool has_returned;
  bool sees_accesses; /* not while the thread is off, nor if the callee was instrumented */
};

static inline void call_access(const struct call *call, enum side side, uint64_t address,
                               uint64_t size) {
  if (call->sees_accesses && address)
    thread_access_range(call->thread, call->frame, call->site + side, address, size);
}

static inline void call_access_pair(const struct call *call, uint64_t first, enum side second_side,
                                    uint64_t second, uint64_t size) {
  call_access(call, LOAD_SITE, first, size);
  call_access(call, second_side, second, size);
}

#define A0 (call->arguments[0])
#define A1 (call->arguments[1])
#define A2 (call->arguments[2])
#define A3 (call->arguments[3])
#define A4 (call->arguments[4])
#define A5 (call->arguments[5])
#define A6 (call->arguments[6])
#define R (call->result)
/* For a system call. A single transfer is always shorter than 2 GiB. */
#define FAILED ((int)R == -1)
#define TRANSFERRED (FAILED ? 0 : (uint64_t)(uint32_t)R)
/* For printf's family: the result with its terminator. */
#define PRINTED ((int)R < 0 ? 0 : (uint64_t)(int)R + 1)
#define UNBOUNDED UINT64_MAX
#define WIDE sizeof(wchar_t)

/* A null address means no access. */
#define READS(address, size) call_access(call, LOAD_SITE, address, size)
#define WRITES(address, size) call_access(call, STORE_SITE, address, size)
#define READS_BOTH(first, second, size) call_access_pair(call, first, LOAD_SITE, second, size)
#define COPIES(to, from, size) call_access_pair(call, from, STORE_SITE, to, size)
#define READS_STRING(address) READS(address, string_size(address))
#define READS_PATH(address) READS(address, path_size(call, address))
#define FILLS(address, type) WRITES(address, FAILED ? 0 : sizeof(type))
#define ALLOCATES(address, size) call_allocate(call, address, size)
#define FREES(address) call_free(call, address, 0)

/* strings.c. Sizes include the terminator, or the first byte that differs. */
uint64_t string_size(uint64_t string);
uint64_t string_size_within(uint64_t string, uint64_t most);
uint64_t wide_string_size(uint64_t string);
uint64_t path_size(const struct call *call, uint64_t path);
uint64_t bytes_compared(uint64_t first, uint64_t second, uint64_t most);
uint64_t characters_compared(uint64_t first, uint64_t second, uint64_t most);
uint64_t letters_compared(uint64_t first, uint64_t second, uint64_t most);
void model_append(const struct call *call, uint64_t most);
void model_search(const struct call *call);
void model_strsep(const struct call *call);
void model_token(const struct call *call, uint64_t saved);
enum { REAL_NUMBER = -1 };
void model_number(const struct call *call, uint64_t end_pointer, int base);

/* transfers.c */
void model_getline(const struct call *call);
void model_vectors(const struct call *call, enum side side, uint64_t vectors, int count);
void model_message(const struct call *call, enum side side);

/* formats.c. `format` is the index of that argument. */
enum passing { IN_CALL, IN_LIST };
void model_print(const struct call *call, unsigned format, enum passing passing);
void model_print_allocated(const struct call *call);
void model_scan(const struct call *call, unsigned format, enum passing passing);

/* cxx_strings.c. A0 is the string. */
struct string_edit {
  uint64_t position, removed; /* both are cut to the string's size */
  uint64_t source;            /* of the new characters, or 0 if they are all alike */
  bool keeps_size;            /* it only makes `room` for them, and the caller sets the size */
  uint64_t room;
};
#define EDITS(position, removed, source)                                                           \
  model_string_edit(call, (struct string_edit){position, removed, source, false, 0})
#define APPENDS(source) EDITS(UNBOUNDED, 0, source)
#define ASSIGNS(source) EDITS(0, UNBOUNDED, source)
#define DATA_OF(string) cxx_string_data(call, string)
uint64_t cxx_string_data(const struct call *call, uint64_t string);
uint64_t cxx_string_size(uint64_t string);
void model_string_edit(const struct call *call, struct string_edit edit);
void model_string_construct(const struct call *call, uint64_t source);
void model_string_exchange(const struct call *call, bool constructs);
void model_string_dispose(const struct call *call);
void model_string_compare(const struct call *call, uint64_t position, uint64_t length,
                          uint64_t other, uint64_t other_size);
void model_string_find(const struct call *call, uint64_t from, uint64_t matched);
void model_string_find_last(const struct call *call, uint64_t from, uint64_t matched);

/* cxx_nodes.c */
enum direction { LEFTWARDS, RIGHTWARDS };
void model_tree_step(const struct call *call, enum direction side);
void model_tree_insert(const struct call *call);
void model_tree_erase(const struct call *call);
void model_list_hook(const struct call *call);
void model_list_unhook(const struct call *call);
void model_list_transfer(const struct call *call);
void model_list_reverse(const struct call *call);
void model_list_swap(const struct call *call);

/* fortran_arrays.c. Arrays are given by their descriptors. A result is A0, and comes from A1. */
enum array_order {
  ARRAY_COPY,      /* element by element */
  ARRAY_TRANSPOSE, /* likewise, but the source is read along its rows */
  ARRAY_SWEEP,     /* all the source, and then all the result */
};
#define READS_ARRAY(descriptor) model_array_sweep(call, LOAD_SITE, descriptor)
void model_array_sweep(const struct call *call, enum side side, uint64_t descriptor);
void model_array_copy(const struct call *call, uint64_t to, uint64_t from);
void model_array_allocate(const struct call *call, uint64_t source);
void model_array_free(const struct call *call, uint64_t descriptor);
void model_array_assign(const struct call *call);
void model_array_copy_out(const struct call *call);
void model_array_result(const struct call *call, enum array_order order);
void model_array_along(const struct call *call, uint64_t dimension);
void model_matrix_product(const struct call *call, bool is_transposed);

/* heap.c */
void call_allocate(const struct call *call, uint64_t address, uint64_t size);
void call_free(const struct call *call, uint64_t address, uint64_t size);
void model_realloc(const struct call *call, uint64_t count, uint64_t size);
void model_sized_realloc(const struct call *call, uint64_t old_size, uint64_t size);
void model_calloc(const struct call *call);
void model_posix_memalign(const struct call *call);
void model_duplicate(const struct call *call, uint64_t most);
void model_mremap(const struct call *call);
void model_munmap(const struct call *call);
void model_limit(const struct call *call, uint64_t resource, uint64_t limit);

#endif
