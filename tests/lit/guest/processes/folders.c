// RUN: %cc %guest_flags %s -o %t
// RUN: mkdir %t.dir && cd %t.dir && export MEMPROF_QUIET=1

// The default, and each placeholder. Missing parents are made.
// RUN: pid=$(%t) && ls -A memprof.out.$pid | FileCheck %s --check-prefix=FILES --match-full-lines
// RUN: pid=$(MEMPROF_OUT='a/%%h/%%q{WORD}.%%r.%%p.100%%%%/' WORD='two words' %t)
// RUN: test -f "a/$(uname -n)/two words.0.$pid.100%%/profile.json"
// FILES-NOT:  {{.}}
// FILES:      callgrind.out
// FILES-NEXT: footprint.out
// FILES-NEXT: profile.json
// FILES-NEXT: summary.txt
// FILES-NOT:  {{.}}

// RUN: for out in 'x%%z' 'x%%' '%%q' '%%q{OPEN' '%%q{UNSET}'; do %observe MEMPROF_OUT=$out %t; done | FileCheck %s --check-prefix=BAD
// BAD:         MEMPROF_OUT=x%z: expected a folder's name, with any of %p, %h, %r, %q{VARIABLE} and %%
// BAD-NEXT:    status 2
// BAD:         MEMPROF_OUT=x%: expected
// BAD-COUNT-2: %q must be followed by {VARIABLE}
// BAD:         MEMPROF_OUT=%q{UNSET}: the variable in %q{...} is not set

// A later run replaces what an earlier one wrote, and nothing else.
// RUN: MEMPROF_OUT=again MEMPROF_ANALYSES=all,trace,order MEMPROF_CONTROL=stats-emit:enter_func:work %t
// RUN: test -f again/dump.1/profile.json && touch again/trace.c again/order.txt
// RUN: MEMPROF_OUT=again MEMPROF_ANALYSES=cache %t
// RUN: ls -A again* | xargs | FileCheck %s --check-prefix=AGAIN --match-full-lines
// AGAIN: callgrind.out order.txt profile.json summary.txt trace.c

// A run that was killed outright leaves the folder free too.
// RUN: not --crash env MEMPROF_OUT=killed %t kill
// RUN: MEMPROF_OUT=killed %t && test -f killed/profile.json

// Each rank has a folder, and only rank 0 prints. A batch script is not a rank.
// RUN: MEMPROF_QUIET=0 MEMPROF_OUT=mpi OMPI_COMM_WORLD_RANK=0 %t 2>&1 | grep -q mpi.rank0
// RUN: MEMPROF_QUIET=0 MEMPROF_OUT=mpi PMI_RANK=12 %t 2>&1 >/dev/null | count 0
// RUN: MEMPROF_OUT=mpi-%%r SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=4 %t
// RUN: MEMPROF_OUT=mpi-batch SLURM_PROCID=0 %t
// RUN: ls -d mpi* | xargs | FileCheck %s --check-prefix=RANKS --match-full-lines
// RANKS: mpi-3 mpi-batch mpi.rank0 mpi.rank12

// RUN: MEMPROF_OUT=nothing MEMPROF_ANALYSES=none %t && test ! -e nothing
#include "work.h"

#include <signal.h>
#include <unistd.h>

int main(int argc, char **argv) {
  work(100);
  if (argc > 1)
    raise(SIGKILL);
  printf("%d\n", getpid());
}
