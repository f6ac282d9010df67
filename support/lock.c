#include "support/lock.h"

#include "support/memory.h"

#include <sys/mman.h>

enum { PAGE = 4096 };

static bool until_adopted = true;
bool *lock_holders_exist = &until_adopted;

void locks_adopt(void) {
  bool *flag = lock_holders_exist == &until_adopted ? pages_allocate(PAGE) : lock_holders_exist;
  if (!flag)
    return;
  system_call(SYS_madvise, flag, (size_t)PAGE, MADV_WIPEONFORK);
  *flag = true;
  lock_holders_exist = flag;
}
