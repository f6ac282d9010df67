/* Writes messages in the wire format of Protocol Buffers. A message is the text of its fields. */
#ifndef CLI_PROTOBUF_H
#define CLI_PROTOBUF_H

#include "support/text.h"

/* One element of a packed list of numbers, which then goes into a message as its bytes. */
void protobuf_element(struct text *list, uint64_t number);

void protobuf_number(struct text *message, unsigned field, uint64_t number);
/* Moves a string, a packed list or an inner message into a field, and leaves `bytes` empty. */
void protobuf_bytes(struct text *message, unsigned field, struct text *bytes);

#endif
