// A loop that runs without probes is counted as far as it came, or else reported as missing.
// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O2 -g -fno-vectorize -fno-unroll-loops %s -o %t
// RUN: loads() { %run %t "$@"; %costs %t.out Dr | grep ^work; grep -c 'had not ended' %t.out/profile.json; }; \
// RUN: (set +e; loads crash; loads down; loads jump; loads mend; loads timer; true) | FileCheck %s
// Four pages hold 4096 ints. Once mended, the loop reads a fifth.
// CHECK-COUNT-3: work Dr=4096{{[[:space:]]}}0
// CHECK-NEXT:    work Dr=5120{{[[:space:]]}}0
// CHECK-NEXT:    work Dr=0{{[[:space:]]}}1
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

enum { PAGE = 4096, INTS = PAGE / sizeof(int) };

static char *pages;
static sigjmp_buf out;

__attribute__((noinline)) void work(const volatile int *first, long step, long count) {
  for (long i = 0; i < count; i++)
    (void)first[i * step];
}

static void jump(int number) { siglongjmp(out, 1); }
static void mend(int number) { mprotect(pages + 5 * PAGE, PAGE, PROT_READ); }

int main(int argc, char **argv) {
  pages = mmap(0, 6 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + PAGE, 4 * PAGE, PROT_READ);
  const int *data = (const int *)(pages + PAGE);
  if (sigsetjmp(out, 1))
    return 0;
  if (!strcmp(argv[1], "jump") || !strcmp(argv[1], "mend"))
    signal(SIGSEGV, argv[1][0] == 'j' ? jump : mend);
  if (!strcmp(argv[1], "timer")) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 100000}, 0);
    work(data, 0, 1L << 50);
  }
  if (!strcmp(argv[1], "down"))
    work(data + 4 * INTS - 1, -1, 5 * INTS);
  work(data, 1, 5 * INTS);
}
