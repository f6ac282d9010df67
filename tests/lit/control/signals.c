// A server calls work once for each byte that it reads, and answers. The test is its client.
// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O2 -g %s -o %t
// RUN: mkfifo %t.in %t.answers
// RUN: serve() { %run MEMPROF_CONTROL="$1" %t < %t.in > %t.answers & server=$!; exec 8> %t.in 9< %t.answers; read -u 9; }
// RUN: ask() { for i in $(seq $1); do echo >&8; read -u 9; done; }
// RUN: await() { timeout 20 sh -c "until $1; do sleep 0.01; done"; }
// RUN: send() { kill -$1 $server; await "grep -qs $2 %t.out/control.log"; }
// RUN: finish() { exec 8>&- 9<&-; wait $server; }

// It dumps while it is blocked in read, which goes on undisturbed.
// RUN: serve 'stats-emit:signal:USR1,repeat;stats-reset:signal:USR1,repeat'
// RUN: ask 2; kill -USR1 $server; await 'test -e %t.out/dump.1/callgrind.out'
// RUN: ask 3; kill -USR1 $server; await 'test -e %t.out/dump.2/callgrind.out'
// RUN: ask 1; finish
// RUN: %costs %t.out/dump.1 Dr | grep -x 'work Dr=200'
// RUN: %costs %t.out/dump.2 Dr | grep -x 'work Dr=300'
// RUN: %costs %t.out Dr | grep -x 'work Dr=100'

// One signal fires one alarm of a chain.
// RUN: serve start:signal:SIGUSR2,stop:signal:SIGUSR2
// RUN: ask 1; send USR2 Start; ask 2; send USR2 Stop; ask 4; finish
// RUN: %costs %t.out Dr | grep -x 'work Dr=200'

// A signal is armed like any other alarm.
// RUN: serve 'start:enter_func:work:count2,stop:signal:TERM'
// RUN: ask 4; send TERM Stop; ask 1; finish
// RUN: %costs %t.out Dr | grep -x 'work Dr=300'
#include "Inputs/work.h"

#include <unistd.h>

int main(void) {
  for (char request; write(STDOUT_FILENO, "\n", 1) == 1; work()) {
    ssize_t size = read(STDIN_FILENO, &request, 1);
    if (size != 1)
      return size != 0;
  }
  return 1;
}
