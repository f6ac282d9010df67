! REQUIRES: openmp
! RUN: %fc -O2 -g -fopenmp %s -o %t && %findings | FileCheck %s
! RUN: %fc -O2 -g -fopenmp %s -o %t -DFIXED && %findings | not grep false-sharing
!
! Two counters of 8 B lie in one line.
program darts
  use omp_lib
  implicit none
#ifdef FIXED
  integer, parameter :: spacing = 8
#else
  integer, parameter :: spacing = 1
#endif
  integer(8), allocatable :: hit_counters(:, :)
  integer(8) :: state, x, y
  integer :: me, dart
  allocate (hit_counters(spacing, 0:1), source=0_8)
  !$omp parallel num_threads(2) private(me, dart, state, x, y)
  me = omp_get_thread_num()
  state = me + 1
  do dart = 1, 1000000
    state = mod(state*48271, 2147483647_8)
    x = ibits(state, 0, 15)
    y = ibits(state, 15, 15)
    if (x*x + y*y < 2**30) then
      ! CHECK: false-sharing:[[@LINE+3]] hit_counters separate-threads
      ! CHECK-NOT: alignas
      !$omp atomic
      hit_counters(1, me) = hit_counters(1, me) + 1
    end if
  end do
  !$omp end parallel
  print *, 4*real(sum(hit_counters))/2000000
end program
