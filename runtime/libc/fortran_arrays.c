/* The routines of flang's runtime that work on whole arrays. Each is given descriptors, whose
 * layout is that of the standard's ISO_Fortran_binding.h. */
#include "runtime/libc/models.h"

enum { HIGHEST_RANK = 15 };

struct descriptor {
  uint64_t base, element_size;
  int32_t version;
  uint8_t rank, type, attribute, extra;
  struct dimension {
    int64_t lower_bound, extent, stride; /* the stride is in bytes */
  } dimensions[];
};

/* What an assignment keeps from before the call. */
enum { OLD_BASE, OLD_SIZE };

static const struct descriptor *descriptor_at(uint64_t address) {
  return (const struct descriptor *)address;
}

static uint64_t element_count(const struct descriptor *array) {
  uint64_t count = 1;
  for (int at = 0; at < array->rank; at++)
    count *= array->dimensions[at].extent > 0 ? (uint64_t)array->dimensions[at].extent : 0;
  return count;
}

static uint64_t size_of(const struct descriptor *array) {
  return element_count(array) * array->element_size;
}

/* Goes through an array's elements in order, the first dimension fastest. */
struct cursor {
  uint64_t address, element_size;
  int rank;
  struct {
    int64_t index, extent, stride;
  } along[HIGHEST_RANK];
};

/* Dimensions that follow on from each other in memory become one. */
static void add_dimension(struct cursor *cursor, struct dimension added) {
  int last = cursor->rank - 1;
  if (added.extent == 1)
    return;
  if (last >= 0 && added.stride == cursor->along[last].extent * cursor->along[last].stride) {
    cursor->along[last].extent *= added.extent;
  } else if (cursor->rank < HIGHEST_RANK) {
    cursor->along[cursor->rank].extent = added.extent;
    cursor->along[cursor->rank++].stride = added.stride;
  }
}

/* The dimension `fastest` is moved to the front. */
static struct cursor cursor_along(const struct descriptor *array, int fastest) {
  struct cursor cursor = {.address = array->base, .element_size = array->element_size};
  if (fastest < array->rank)
    add_dimension(&cursor, array->dimensions[fastest]);
  for (int at = 0; at < array->rank; at++)
    if (at != fastest)
      add_dimension(&cursor, array->dimensions[at]);
  return cursor;
}

/* How many elements lie side by side from here on. */
static uint64_t adjacent(const struct cursor *cursor) {
  bool is_dense = cursor->rank && cursor->along[0].stride == (int64_t)cursor->element_size;
  return is_dense ? (uint64_t)(cursor->along[0].extent - cursor->along[0].index) : 1;
}

/* Touches `count` elements, which are adjacent, and moves past them. */
static void touch(const struct call *call, enum side side, struct cursor *cursor, uint64_t count) {
  call_access(call, side, cursor->address, count * cursor->element_size);
  int64_t steps = (int64_t)count;
  for (int at = 0; at < cursor->rank; at++, steps = 1) {
    cursor->address += (uint64_t)(steps * cursor->along[at].stride);
    if ((cursor->along[at].index += steps) < cursor->along[at].extent)
      return;
    cursor->address -= (uint64_t)(cursor->along[at].extent * cursor->along[at].stride);
    cursor->along[at].index = 0;
  }
}

static void touch_next(const struct call *call, enum side side, struct cursor *cursor,
                       uint64_t count) {
  for (uint64_t part; count; count -= part)
    touch(call, side, cursor, part = min_u64(count, adjacent(cursor)));
}

static bool is_seen(const struct call *call, const struct descriptor *array) {
  return call->sees_accesses && array && array->base && element_count(array);
}

void model_array_sweep(const struct call *call, enum side side, uint64_t descriptor) {
  const struct descriptor *array = descriptor_at(descriptor);
  if (!is_seen(call, array))
    return;
  struct cursor cursor = cursor_along(array, 0);
  touch_next(call, side, &cursor, element_count(array));
}

/* `fastest` is the dimension of the source that is read first. A scalar is read once. */
static void copy(const struct call *call, const struct descriptor *to,
                 const struct descriptor *from, int fastest) {
  if (!is_seen(call, to) || !is_seen(call, from))
    return;
  struct cursor reader = cursor_along(from, fastest), writer = cursor_along(to, 0);
  uint64_t left = element_count(to);
  if (element_count(from) != left) {
    touch_next(call, LOAD_SITE, &reader, element_count(from));
    touch_next(call, STORE_SITE, &writer, left);
    return;
  }
  for (uint64_t part; left; left -= part) {
    part = min_u64(adjacent(&reader), adjacent(&writer));
    touch(call, LOAD_SITE, &reader, part);
    touch(call, STORE_SITE, &writer, part);
  }
}

void model_array_copy(const struct call *call, uint64_t to, uint64_t from) {
  copy(call, descriptor_at(to), descriptor_at(from), 0);
}

static const struct descriptor *new_result(const struct call *call) {
  const struct descriptor *result = descriptor_at(A0);
  ALLOCATES(result->base, size_of(result));
  return result;
}

void model_array_allocate(const struct call *call, uint64_t source) {
  if ((int)R != 0)
    return;
  new_result(call);
  if (source)
    model_array_copy(call, A0, source);
}

void model_array_free(const struct call *call, uint64_t descriptor) {
  FREES(descriptor_at(descriptor)->base);
}

/* An allocatable array of another shape is freed, and allocated anew. */
void model_array_assign(const struct call *call) {
  const struct descriptor *to = descriptor_at(A0);
  if (!call->has_returned) {
    call->kept[OLD_BASE] = to->base;
    call->kept[OLD_SIZE] = to->base ? size_of(to) : 0;
    return;
  }
  if (to->base != call->kept[OLD_BASE] || (to->base && size_of(to) != call->kept[OLD_SIZE])) {
    FREES(call->kept[OLD_BASE]);
    new_result(call);
  }
  model_array_copy(call, A0, A1);
}

/* The variable is null if the procedure could not change it. */
void model_array_copy_out(const struct call *call) {
  model_array_copy(call, A0, A1);
  model_array_free(call, A1);
}

void model_array_result(const struct call *call, enum array_order order) {
  const struct descriptor *result = new_result(call);
  if (order != ARRAY_SWEEP) {
    copy(call, result, descriptor_at(A1), order == ARRAY_TRANSPOSE);
    return;
  }
  model_array_sweep(call, LOAD_SITE, A1);
  model_array_sweep(call, STORE_SITE, A0);
}

/* Each element of the result is finished before the next is begun. */
void model_array_along(const struct call *call, uint64_t dimension) {
  const struct descriptor *result = new_result(call), *array = descriptor_at(A1);
  int along = (int)dimension - 1;
  if (!is_seen(call, array) || !is_seen(call, result) || along < 0 || along >= array->rank)
    return;
  struct cursor reader = cursor_along(array, along), writer = cursor_along(result, 0);
  for (uint64_t left = element_count(result); left; left--) {
    touch_next(call, LOAD_SITE, &reader, (uint64_t)array->dimensions[along].extent);
    touch(call, STORE_SITE, &writer, 1);
  }
}

static uint64_t rows_of(const struct descriptor *array) {
  return (uint64_t)array->dimensions[0].extent;
}

/* A vector counts as one column. */
static void touch_column(const struct call *call, enum side side, const struct descriptor *matrix,
                         uint64_t column) {
  struct cursor cursor = {.address = matrix->base, .element_size = matrix->element_size};
  if (matrix->rank > 1)
    cursor.address += column * (uint64_t)matrix->dimensions[1].stride;
  add_dimension(&cursor, matrix->dimensions[0]);
  touch_next(call, side, &cursor, rows_of(matrix));
}

/* The orders are those of flang's runtime. A column of `x` is added into each column of the result
 * in turn; but if `x` is transposed or a vector, each element of the result is a dot product. */
void model_matrix_product(const struct call *call, bool is_transposed) {
  const struct descriptor *result = new_result(call), *x = descriptor_at(A1),
                          *y = descriptor_at(A2);
  if (!is_seen(call, result) || !is_seen(call, x) || !is_seen(call, y))
    return;
  uint64_t x_columns = element_count(x) / rows_of(x), y_columns = element_count(y) / rows_of(y);
  model_array_sweep(call, STORE_SITE, A0);
  if (is_transposed || x->rank == 1) {
    struct cursor writer = cursor_along(result, 0);
    for (uint64_t j = 0; j < y_columns; j++)
      for (uint64_t i = 0; i < x_columns; i++) {
        touch_column(call, LOAD_SITE, x, i);
        touch_column(call, LOAD_SITE, y, j);
        touch(call, STORE_SITE, &writer, 1);
      }
    return;
  }
  struct cursor factors = cursor_along(y, 1);
  for (uint64_t k = 0; k < x_columns; k++)
    for (uint64_t j = 0; j < y_columns; j++) {
      touch(call, LOAD_SITE, &factors, 1);
      touch_column(call, LOAD_SITE, x, k);
      touch_column(call, LOAD_SITE, result, j);
      touch_column(call, STORE_SITE, result, j);
    }
}
