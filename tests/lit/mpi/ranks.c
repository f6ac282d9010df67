// Under mpirun each rank writes its own folder, only rank 0 prints, and merge adds them up.
//
// RUN: export MEMPROF_SPILLS=0
// RUN: %cc -O1 -g %s $(mpicc --showme:compile) $(mpicc --showme:link) -o %t
//
// Three ranks on this machine, which talk through shared memory and the loopback interface alone.
// RUN: export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm=isolated
// RUN: export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
// RUN: %run mpirun --oversubscribe --tag-output -np 3 %t >%t.stdout 2>%t.stderr
// RUN: FileCheck %s --check-prefix=STDOUT <%t.stdout
// RUN: FileCheck %s --check-prefix=STDERR --implicit-check-not=',{{[12]}}]<stderr>' <%t.stderr
//
// 1000 + 2000 + 3000 ones.
// STDOUT: sum 6000
// STDERR: ,0]<stderr>:{{.*}}.out.rank0
//
// RUN: for rank in 0 1 2; do %costs %t.out.rank$rank Dr | grep add_up; done | FileCheck %s
// CHECK:      add_up Dr=1000
// CHECK-NEXT: add_up Dr=2000
// CHECK-NEXT: add_up Dr=3000
//
// RUN: memprof merge %t.out.rank* -o %t.all --quiet
// RUN: %costs %t.all Dr | FileCheck %s --check-prefix=MERGED
// MERGED: add_up Dr=6000
//
// The busiest rank comes first.
// RUN: memprof report ranks %t.all --format csv --columns name | FileCheck %s --check-prefix=RANKS
// RANKS:      rank 2
// RANKS-NEXT: rank 1
// RANKS-NEXT: rank 0
//
// The busiest rank does 3000 iterations and the mean is 2000. The few instructions outside the loop
// do not show in two decimals.
// RUN: memprof report imbalance %t.all | FileCheck %s --check-prefix=IMBALANCE
// IMBALANCE: 1.50 {{.*}}add_up
#include <mpi.h>
#include <stdio.h>

enum { STEP = 1000, RANKS = 3 };

static volatile int cells[STEP * RANKS];

__attribute__((noinline)) static int add_up(int count) {
  int sum = 0;
  for (int index = 0; index < count; index++)
    sum += cells[index] + 1;
  return sum;
}

int main(int argc, char **argv) {
  int rank, sum = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int own = add_up(STEP * (rank + 1));
  MPI_Reduce(&own, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("sum %d\n", sum);
  return MPI_Finalize();
}
