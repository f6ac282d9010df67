// One byte of each MiB of 5 GB is 20 MiB of pages. The runtime's tables must be as sparse.
// RUN: %cc %guest_flags %s -o %t
// RUN: env MEMPROF_OUT=%t.out /usr/bin/time -f %%M -o %t.kilobytes %t
// RUN: test $(cat %t.kilobytes) -lt 100000
#include "work.h"

#include <sys/mman.h>

int main(void) {
  size_t size = 5000000000;
  volatile char *bytes =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  REQUIRE(bytes != MAP_FAILED);
  madvise((void *)bytes, size, MADV_NOHUGEPAGE);
  for (size_t at = 0; at < size; at += 1 << 20)
    bytes[at] = 1;
}
