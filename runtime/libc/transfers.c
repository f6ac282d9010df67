#include "runtime/libc/models.h"

#include <sys/socket.h>
#include <sys/uio.h>

void model_getline(const struct call *call) {
  READS(A0, sizeof(char *));
  READS(A1, sizeof(size_t));
  if (!FAILED)
    WRITES(*(const uint64_t *)A0, R + 1);
}

void model_vectors(const struct call *call, enum side side, uint64_t vectors, int count) {
  if (FAILED)
    return;
  READS(vectors, (uint64_t)count * sizeof(struct iovec));
  const struct iovec *pieces = (const struct iovec *)vectors;
  uint64_t left = TRANSFERRED;
  for (int index = 0; index < count && left; index++) {
    uint64_t size = min_u64(left, pieces[index].iov_len);
    call_access(call, side, (uint64_t)pieces[index].iov_base, size);
    left -= size;
  }
}

void model_message(const struct call *call, enum side side) {
  if (FAILED)
    return;
  const struct msghdr *message = (const struct msghdr *)A1;
  READS(A1, sizeof *message);
  model_vectors(call, side, (uint64_t)message->msg_iov, (int)message->msg_iovlen);
}
