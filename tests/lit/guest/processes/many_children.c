// Only the first process prints its summary. Grandchildren are among the rest.
// RUN: %cc %guest_flags %s -o %t && rm -rf %t.out*
// RUN: env MEMPROF_OUT=%t.out MEMPROF_QUIET=0 %t 2> %t.log
// RUN: (echo; cat %t.out/summary.txt) | diff - <(head -n -1 %t.log)
// RUN: tail -n 1 %t.log | grep 'memprof: the program forked 10 children; any other profiles are beside .*\.out;'
// RUN: ls %t.out.*/summary.txt | count 10
#include "work.h"

#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  for (int child = 0; child < 5; child++) {
    if (!fork()) {
      if (fork())
        wait(NULL);
      work(10);
      return 0;
    }
    wait(NULL);
  }
}
