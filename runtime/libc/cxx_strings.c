/* The members of std::string that libstdc++ holds compiled. Each change is a replacement of some
 * characters by others, in a new block if the old one has no room. */
#include "runtime/libc/models.h"

enum { LOCAL_CAPACITY = 15 };

struct string {
  uint64_t data, size;
  union {
    uint64_t capacity;
    char local[LOCAL_CAPACITY + 1];
  };
};

/* What a model keeps from before the call. */
enum { OLD_DATA, OLD_SIZE };

static const struct string *string_at(uint64_t address) { return (const struct string *)address; }

static bool is_on_heap(uint64_t string, uint64_t data) {
  return data != string + offsetof(struct string, local);
}

uint64_t cxx_string_data(const struct call *call, uint64_t string) {
  READS(string, offsetof(struct string, capacity));
  return string_at(string)->data;
}

uint64_t cxx_string_size(uint64_t string) { return string_at(string)->size; }

static void allocate_for(const struct call *call, const struct string *string) {
  if (is_on_heap((uint64_t)string, string->data))
    ALLOCATES(string->data, string->capacity + 1);
}

static void add_characters(const struct call *call, uint64_t to, uint64_t source, uint64_t count) {
  READS(source, count);
  WRITES(to, count);
}

void model_string_edit(const struct call *call, struct string_edit edit) {
  const struct string *string = string_at(A0);
  if (!call->has_returned) {
    call->kept[OLD_DATA] = string->data;
    call->kept[OLD_SIZE] = string->size;
    return;
  }
  uint64_t old = call->kept[OLD_DATA], old_size = call->kept[OLD_SIZE], data = string->data;
  uint64_t head = min_u64(min_u64(edit.position, old_size), string->size);
  uint64_t removed = min_u64(edit.removed, old_size - head), tail = old_size - head - removed;
  uint64_t added = edit.keeps_size ? edit.room : string->size - head - tail;
  READS(A0, sizeof *string);
  if (data != old) {
    allocate_for(call, string);
    COPIES(data, old, head);
  }
  if (edit.source || !edit.keeps_size)
    add_characters(call, data + head, edit.source, added);
  if (data != old || added != removed)
    COPIES(data + head + added, old + head + removed, tail);
  if (data != old && is_on_heap(A0, old))
    FREES(old);
  if (!edit.keeps_size)
    WRITES(data + string->size, 1);
  WRITES(A0, data != old ? sizeof *string : offsetof(struct string, capacity));
}

void model_string_construct(const struct call *call, uint64_t source) {
  const struct string *string = string_at(A0);
  allocate_for(call, string);
  add_characters(call, string->data, source, string->size);
  WRITES(string->data + string->size, 1);
  WRITES(A0, sizeof *string);
}

/* Blocks change hands, and short strings lie in the objects themselves. */
void model_string_exchange(const struct call *call, bool constructs) {
  if (!constructs)
    READS(A0, sizeof(struct string));
  COPIES(A0, A1, sizeof(struct string));
  WRITES(A1, sizeof(struct string));
}

void model_string_dispose(const struct call *call) {
  uint64_t data = cxx_string_data(call, A0);
  if (is_on_heap(A0, data))
    FREES(data);
}

void model_string_compare(const struct call *call, uint64_t position, uint64_t length,
                          uint64_t other, uint64_t other_size) {
  uint64_t data = cxx_string_data(call, A0) + position;
  uint64_t most = min_u64(min_u64(length, cxx_string_size(A0) - position), other_size);
  READS_BOTH(data, other, bytes_compared(data, other, most));
}

void model_string_find(const struct call *call, uint64_t from, uint64_t matched) {
  uint64_t data = cxx_string_data(call, A0), size = cxx_string_size(A0);
  uint64_t end = R == UNBOUNDED ? size : min_u64(R + matched, size);
  READS(data + from, end - min_u64(from, end));
}

void model_string_find_last(const struct call *call, uint64_t from, uint64_t matched) {
  uint64_t data = cxx_string_data(call, A0), size = cxx_string_size(A0);
  uint64_t start = R == UNBOUNDED ? 0 : R, end = min_u64(min_u64(from, size) + matched, size);
  READS(data + start, end - min_u64(start, end));
}
