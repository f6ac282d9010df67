#include "cli/protobuf.h"

enum wire_type { WIRE_VARINT = 0, WIRE_BYTES = 2 };

void protobuf_element(struct text *list, uint64_t number) {
  char bytes[10], *at = bytes;
  for (; number >= 0x80; number >>= 7)
    *at++ = (char)(number | 0x80);
  *at++ = (char)number;
  text_append(list, bytes, (size_t)(at - bytes));
}

void protobuf_number(struct text *message, unsigned field, uint64_t number) {
  protobuf_element(message, field << 3 | WIRE_VARINT);
  protobuf_element(message, number);
}

void protobuf_bytes(struct text *message, unsigned field, struct text *bytes) {
  protobuf_element(message, field << 3 | WIRE_BYTES);
  protobuf_element(message, text_size(bytes));
  text_append(message, text_string(bytes), text_size(bytes));
  message->truncated |= bytes->truncated;
  text_clear(bytes);
}
