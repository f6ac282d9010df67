// The program changes its directory, environment, name and locale; its arguments are any bytes.
// RUN: %cc %guest_flags %s -o %t
// RUN: mkdir -p %t.dir/gone && cd %t.dir
// RUN: MEMPROF_OUT=$'r\xe9sultats "1"' LC_ALL=C.UTF-8 %t "it's" 'two words' $'\xff\n' 2>/dev/null
// RUN: %costs $'r\xe9sultats "1"' Dr | FileCheck %s
// RUN: memprof report summary $'r\xe9sultats "1"' > /dev/null
// CHECK: work Dr=1234

// RUN: mkdir gone && %run %t "it's" 'two words' && FileCheck %s --check-prefix=COMMAND --input-file=%t.out/callgrind.out
// COMMAND: cmd: {{.*}}surroundings.c.tmp 'it'\''s' 'two words'
#include "work.h"

#include <locale.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  setlocale(LC_ALL, "");
  REQUIRE(chdir("gone") == 0 && rmdir("../gone") == 0);
  clearenv();
  for (int index = 0; index < argc; index++)
    memset(argv[index], '?', strlen(argv[index]));
  work(1234);
}
