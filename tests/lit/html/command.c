// What `memprof html` writes, and where. tests/html opens the page in a browser.
//
// RUN: mkdir %t.d %t.moved && cp %s %t.d/app.c && %cc -O1 -g %t.d/app.c -o %t && %run %t
//
// RUN: memprof html %t.out 2>&1 | FileCheck %s --check-prefix=WROTE
// RUN: memprof html %t.out/profile.json 2>&1 | FileCheck %s --check-prefix=WROTE
// WROTE: memprof: wrote {{.*}}.out/report.html
//
// RUN: FileCheck %s --check-prefix=PAGE <%t.out/report.html
// PAGE: {{^}}<!DOCTYPE html>
// PAGE: {{^}}int main(void) { return *"&lt;/template>&lt;/script>&amp;" == 0; }
//
// RUN: memprof html %t.out --no-source -o - >%t.html && not grep 'int main(void)' %t.html
//
// A source that has moved costs a warning, until the command is told where it is.
// RUN: mv %t.d/app.c %t.moved
// RUN: memprof html %t.out -o %t.html 2>&1 | FileCheck %s --check-prefix=MOVED
// MOVED: cannot read {{.*}}app.c; --source-dir says where to look
// RUN: memprof html %t.out -I %t.moved -o - | FileCheck %s --check-prefix=PAGE
//
// An input that cannot be read leaves an earlier page alone.
// RUN: not memprof html %t.out --before %t.absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: cannot read {{.*}}.absent: No such file
// RUN: FileCheck %s --check-prefix=PAGE <%t.out/report.html
//
// RUN: not memprof html %t.out -o /dev/full 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: cannot write /dev/full: No space left
int main(void) { return *"</template></script>&" == 0; }
