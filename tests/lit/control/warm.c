// The 256 lines fit D1, so reading them misses only if writing them was not simulated.
// RUN: %cc -O1 -g %s -o %t
// RUN: misses() { memprof report functions %t.out -f csv --columns name,D1mr | grep -x read_all,$1; }
// RUN: %run %t warm && misses 0
// RUN: %run %t thread && misses 0
// RUN: %run %t off && misses 256

// Pin's other events warm the caches too, until they stop.
// RUN: %run MEMPROF_CONTROL=prolog-start:enter_func:write_all,start:enter_func:read_all %t - && misses 0
// RUN: %run MEMPROF_CONTROL=warmup-start:icount:0x0,warmup-stop:enter_func:write_all,start:enter_func:read_all \
// RUN:   %t - && misses 256
// RUN: grep Warmup-Stop %t.out/control.log
// The end of a warm-up does not stop a thread that the program has started meanwhile.
// RUN: %run MEMPROF_CONTROL=warmup-start:icount:0x0,warmup-stop:enter_func:read_all %t s && misses 0

// RUN: %cc -O1 -g -fPIE -pie %s -o %t.pie && offset=$(nm %t.pie | sed -n 's/ t read_all//p')
// RUN: %run MEMPROF_CONTROL=start:address:$(basename %t.pie)+0x$offset %t.pie - && misses 256

// RUN: %run MEMPROF_L2=1M,16,64 MEMPROF_CONTROL=uniform:0x400:0x100:2:tid0 %t -
// RUN: count 4 < %t.out/control.log
// RUN: grep '^event: CEst = .* L2m + 100 LLm' %t.out/callgrind.out
#include <memprof/memprof.h>

static _Alignas(64) volatile char data[256][64];

__attribute__((noinline)) static void write_all(void) {
  for (int line = 0; line < 256; line++)
    data[line][0] = 1;
}

__attribute__((noinline)) static void read_all(void) {
  for (int line = 0; line < 256; line++)
    (void)data[line][0];
}

int main(int argc, char **argv) {
  char mode = *argv[argc - 1];
  if (mode == 'w')
    memprof_warm();
  else if (mode == 't')
    memprof_warm_thread();
  else if (mode == 'o')
    memprof_stop();
  write_all();
  if (mode == 's')
    memprof_start_thread();
  else if (mode != '-')
    memprof_start();
  read_all();
  return 0;
}
