// Every access of a short run is watched, so its estimates are what the exact analyses find.
// RUN: %cc -O2 -g %s -o %t
// RUN: for analyses in explain causes,tlb; do \
// RUN:   setarch -R %run MALLOC_MMAP_MAX_=0 MEMPROF_ANALYSES=$analyses %t && \
// RUN:   %table causes --columns level,line,object,cold,capacity,conflict,bytes_fetched,bytes_used | sort > %t.$analyses && \
// RUN:   %table fields --columns object,name,Dr,Dw,D1mr,D1mw,DLmw | sort >> %t.$analyses && \
// RUN:   %costs %t.out TLB1m TLB2m --by line >> %t.$analyses || exit; \
// RUN: done
// RUN: diff %t.explain %t.causes,tlb
// RUN: grep -c '^D1' %t.explain | FileCheck %s
// CHECK: {{[3-9]}}
#include <stdlib.h>

struct record {
  long key, value, unused[10];
};

static volatile struct record fixed[600];

int main(void) {
  volatile struct record *made = aligned_alloc(64, 2048 * sizeof *made);
  for (unsigned i = 0; i < 2048; i++)
    made[i].key = i;
  for (unsigned i = 0, at = 1; i < 8000; i++, at = at * 1103515245 + 12345) {
    volatile struct record *record = i % 3 ? &made[(at >> 16) % 2048] : &fixed[(at >> 16) % 600];
    record->value = record->key;
  }
  for (unsigned i = 0; i < 2000; i++)
    (void)made[i % 12 * 128].key;
}
