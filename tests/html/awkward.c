/* What is hard to show. The line numbers are known to faults_test.py. */
#include <memprof/memprof.h>
#include <pthread.h>

enum { COUNT = 4096, ROUNDS = 200 };

struct record {
  long key; /* takes the miss */
  long hot;
  unsigned busy : 4, idle : 4;
  long cold[5];
};
struct header {
  long tag;
};

_Alignas(64) volatile struct record records[COUNT];

static inline __attribute__((always_inline)) long visit(volatile struct record *record) {
  return record->key + record->hot + record->hot + record->busy;
}

/* The header is the start of the records, seen as another struct. */
long scan(volatile struct header *header) {
  long sum = header->tag;
  for (int i = 0; i < COUNT; i++)
    sum += visit(&records[i]);
  return sum;
}

void link_up(void) { /* clang-format off */
  static volatile long chain[64];
  for (int i = 1; i < 64; i++) { /* a comment that is long enough to push whatever follows it out of sight, as on many a real line */
    long earlier = chain[i - 1];
    chain[i] = earlier + 1;
  }
  /* clang-format on */
}

/* Four lines, in each of which two threads write an object of their own. */
_Alignas(64) volatile long lines[4][8];
static pthread_barrier_t barrier;

static void *write_lines(void *column) {
  for (int round = 0; round < ROUNDS; round++) {
    pthread_barrier_wait(&barrier);
    lines[0][(long)column]++;
    lines[1][(long)column]++;
    lines[2][(long)column]++;
    lines[3][(long)column]++;
  }
  return column;
}

int main(void) {
  static const char *const names[] = {"first", "second"};
  for (int line = 0; line < 4; line++)
    for (int column = 0; column < 2; column++)
      memprof_name_object((void *)&lines[line][column], sizeof(long), names[column]);
  scan((volatile void *)records);
  link_up();
  pthread_t thread;
  pthread_barrier_init(&barrier, NULL, 2);
  pthread_create(&thread, NULL, write_lines, (void *)1);
  write_lines(NULL);
  return pthread_join(thread, NULL);
}
